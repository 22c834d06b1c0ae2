package io.tutti.internal.runtime.messaging;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.data.Region;
import io.tutti.internal.transport.LinkKind;
import io.tutti.internal.transport.LinkPlan;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Four ranks on rings, whose ticks, verdicts and polls all come from the test. */
class FaultsTest {
    private static final int SIZE = 4;

    private final List<String> accusations = new ArrayList<>();
    private List<Messaging> ranks;
    private FailureDetector detector;

    @BeforeEach
    void connect(@TempDir Path directory) {
        Duration deadline = Duration.ofSeconds(60);
        List<LinkKind> kinds = Collections.nCopies(SIZE, LinkKind.RING);
        ranks = IntStream.range(0, SIZE)
                .mapToObj(
                        rank -> new LinkPlan(rank, kinds, directory, InetAddress.getLoopbackAddress(), SIZE, deadline))
                .map(plan -> new Messaging(plan, () -> true))
                .toList();
        ranks.forEach(rank -> rank.connect(ranks.stream().map(Messaging::card).toList()));
        detector = new FailureDetector(ranks.get(0), deadline, (peer, cause) -> accusations.add(peer + ": " + cause));
    }

    @AfterEach
    void close() {
        ranks.forEach(rank -> rank.close(new MpiException(ErrorClass.OTHER, "closed")));
    }

    /** Rank 0 keeps watch, and only the given others answer. */
    private void tick(int times, int... awake) {
        for (int tick = 0; tick < times; tick++) {
            detector.tick();
            IntStream.of(awake).forEach(rank -> ranks.get(rank).poll(16));
            ranks.get(0).poll(16);
        }
    }

    @Test
    void aPeerThatIsWaitedForGetsTheWholeDeadlineToAnswer() {
        new Receive(ranks.get(0)).from(0, 3, 0, Region.EMPTY).start();
        tick(20, 1);
        assertThat(accusations).isEmpty();

        tick(1, 1);
        assertThat(accusations).containsExactly("3: nothing was heard from it for 60 s");
    }

    @Test
    void aRankThatGetsNoVerdictGivesUpInsteadOfJudging() {
        Receive receive = new Receive(ranks.get(0)).from(0, 1, 0, Region.EMPTY);
        receive.start();
        tick(31, 2, 3);
        assertThat(receive.isReached()).isFalse();

        tick(1, 2, 3);
        assertThat(receive.failure()).hasMessageContainingAll("cut off from its job", "rank 1");
        assertThat(ranks.get(0).faults().hasFailed(1)).isFalse();
    }

    @Test
    void aRevocationReachesEveryoneThoughItsAuthorDiesHalfway() {
        ranks.get(0).faults().revoke(8, Members.firstPeers(SIZE), new MpiException(ErrorClass.REVOKED, "enough"));
        ranks.get(2).faults().onPeerLost(0, "killed");
        ranks.get(2).poll(16);
        assertThat(ranks.get(2).faults().isRevoked(8))
                .as("heard after the verdict")
                .isFalse();

        ranks.get(1).poll(16);
        ranks.get(1).faults().onPeerLost(0, "killed");
        ranks.get(2).poll(16);

        assertThat(ranks.get(2).obstacle(8, 3)).hasMessageContaining("enough");
    }
}
