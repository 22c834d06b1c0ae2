package io.tutti;

import static io.tutti.Embedded.onEach;
import static io.tutti.Embedded.start;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.buffer.Buffer;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Deadlocks and unfinished work in a job that has no launcher. */
class EmbeddedDiagnosisTest {
    private static final int SIZE = 4;

    private final Logger logger = Logger.getLogger("io.tutti");
    private final BlockingQueue<String> warnings = new LinkedBlockingQueue<>();
    private final Embedded.Engine engine = new Embedded.Engine(SIZE);

    @BeforeEach
    void takeWarnings() {
        logger.setFilter(warning -> !warnings.add(warning.getMessage()));
    }

    @AfterEach
    void passWarnings() {
        logger.setFilter(null);
    }

    private Mpi join(int rank, String onDeadlock) {
        return Mpi.joining(rank, SIZE)
                .withSetting("deadlock", onDeadlock)
                .withSetting("deadlock-after", "100ms")
                .join(engine);
    }

    private static Status receive(Mpi mpi, int source) {
        return mpi.world().receive(Buffer.of(new int[1]), source, 5);
    }

    @Test
    void aDeadlockIsLoggedAlsoAfterRankZeroHasClosed() throws InterruptedException {
        List<Mpi> ranks = onEach(SIZE, rank -> join(rank, "warn"));
        ranks.get(0).close();
        CompletableFuture<?> stuck = start(() -> onEach(2, index -> receive(ranks.get(2 + index), 3 - index)));

        assertThat(warnings.take())
                .startsWith("deadlock: rank 2 waits for rank 3, which waits for rank 2")
                .contains("for a receive from rank 3 with tag 5 on world", "deadlock=abort");
        assertThat(ranks.get(1).tools().describeJob())
                .contains("rank 0 has closed", "rank 1 is running", "rank 3 has waited", "deadlock: rank 2 waits");

        ranks.get(2).world().send(Buffer.of(new int[1]), 3, 5);
        ranks.get(3).world().send(Buffer.of(new int[1]), 2, 5);
        stuck.join();
        ranks.forEach(Mpi::close);
        assertThat(warnings).isEmpty();
    }

    @Test
    void aDeadlockCanFailEveryRank() {
        onEach(SIZE, rank -> {
            try (Mpi mpi = join(rank, "abort")) {
                return assertThatThrownBy(() -> receive(mpi, (rank + 1) % SIZE))
                        .hasMessageContaining("deadlock: rank 0 waits for rank 1");
            }
        });
    }

    @Test
    void unfinishedWorkIsLoggedAndReturned() throws InterruptedException {
        List<Mpi> ranks = onEach(SIZE, rank -> join(rank, "warn"));
        Communicator sender = ranks.get(3).world();
        sender.send(Buffer.of(new int[1]), 1, 6);
        ranks.get(1).world().probe(3, 6);
        String unreceived = "not received: 4 bytes from rank 3 with tag 6 on world";
        assertThat(ranks.get(1).tools().unfinishedWork()).containsExactly(unreceived);
        assertThat(ranks.get(2).tools().unfinishedWork()).isEmpty();

        Tools tools = ranks.get(1).tools();
        ranks.forEach(Mpi::close);
        assertThat(warnings.take()).isEqualTo("rank 1 closed with work unfinished:\n  " + unreceived);
        assertThat(tools.unfinishedWork()).containsExactly(unreceived);
        assertThat(warnings).isEmpty();
    }
}
