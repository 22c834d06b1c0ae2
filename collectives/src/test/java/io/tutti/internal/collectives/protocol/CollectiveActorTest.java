package io.tutti.internal.collectives.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.error.MpiException;
import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.collectives.schedule.RankLayout;
import io.tutti.internal.control.LocalJob;
import io.tutti.internal.data.Region;
import io.tutti.internal.runtime.Rank;
import io.tutti.internal.runtime.messaging.Members;
import io.tutti.internal.runtime.settings.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CollectiveActorTest {

    @Test
    void stoppingTheActorFailsItsCollectivesOnEveryRank(@TempDir Path directory) {
        LocalJob job = new LocalJob(List.of(0, 0), directory);
        Settings settings = new Settings(Map.of(), Map.of());
        CompletableFuture<Rank> joining = CompletableFuture.supplyAsync(() -> Rank.join(job.bootstrap(1), settings));
        try (job;
                Rank first = Rank.join(job.bootstrap(0), settings);
                Rank second = joining.join()) {
            CollectiveProtocol protocol = open(first);
            CollectiveCall waiting = barrier(protocol);
            first.progress().enter();
            waiting.start();
            first.progress().poll();
            assertThat(waiting.isReached()).isFalse();
            protocol.stop();
            first.progress().finish(waiting);
            first.progress().exit();

            assertThat(waiting.failure()).hasMessageContaining("actor").hasMessageContaining("has stopped");
            assertThat(run(first, barrier(protocol))).hasMessageContaining("has stopped");
            // Its first barrier may pass on the message that rank 0 sent before it stopped; the second cannot.
            CollectiveProtocol other = open(second);
            run(second, barrier(other));
            assertThat(run(second, barrier(other))).hasMessageContaining("rank 0 gave up");
        }
    }

    private static CollectiveProtocol open(Rank rank) {
        return new CollectiveProtocols(rank, CollectiveSettings.of(rank.settings()))
                .open(1, Members.firstPeers(2), RankLayout.of(rank.number(), 0, 0));
    }

    private static CollectiveCall barrier(CollectiveProtocol protocol) {
        return new CollectiveCall(protocol, true)
                .of(Collective.BARRIER, Region.EMPTY, Region.EMPTY)
                .sized(0, 0);
    }

    private static MpiException run(Rank rank, CollectiveCall call) {
        rank.progress().enter();
        call.start();
        rank.progress().finish(call);
        rank.progress().exit();
        return call.failure();
    }
}
