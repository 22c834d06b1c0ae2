package io.tutti.internal.runtime.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.internal.control.Bootstrap;
import io.tutti.internal.control.JobListener;
import io.tutti.internal.control.diagnosis.FinalizeReport;
import io.tutti.internal.runtime.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Ranks that find and watch each other with no launcher, as threads. */
class RendezvousTest {
    private final Map<String, String> environment = new HashMap<>();

    @TempDir
    Path memory;

    @BeforeEach
    void pickAnAddress() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            environment.put("TUTTI_RENDEZVOUS", "127.0.0.1:" + free.getLocalPort());
        }
        environment.putAll(
                Map.of("TUTTI_SECRET", "s\n", "TUTTI_SIZE", "4", "TUTTI_SHARED_MEMORY_DIRECTORY", memory.toString()));
    }

    @Test
    void ranksStillWatchEachOtherAfterRankZeroHasLeft() throws Exception {
        List<Bootstrap> ranks = joinAll();
        assertThat(ranks.get(3).placement().nodes()).containsExactly(0, 0, 0, 0);
        BlockingQueue<String> news = newsOf(ranks.get(3));

        ranks.get(0)
                .leave(new FinalizeReport(List.of(), Map.of(), List.of()), false)
                .join();
        ranks.get(0).close();
        assertThat(news.take()).isEqualTo("0 left");
        assertThat(ranks.get(3).placement().directory()).exists();
        ranks.get(1).close();
        assertThat(news.take()).isEqualTo("1 failed: its process has ended");
        ranks.get(3).accuse(2, "silent");
        assertThat(news.take()).isEqualTo("2 failed: silent");
        BlockingQueue<String> accused = newsOf(ranks.get(2));
        while (!accused.take().equals("rank 2 is lost: silent")) {
            assertThat(news).isEmpty();
        }

        ranks.forEach(Bootstrap::close);
        assertThat(memory).isEmptyDirectory();
    }

    @Test
    void intrudersAreRefusedWithoutHarm() throws Exception {
        List<Bootstrap> ranks = joinAll();
        assertThatThrownBy(join(1)::join).hasMessageContaining("rank 1 has joined already");
        environment.put("TUTTI_SIZE", "2");
        assertThatThrownBy(join(1)::join).hasMessageContaining("expects 4 ranks, not 2");
        environment.put("TUTTI_SECRET", "of an earlier attempt");
        assertThatThrownBy(join(1)::join).hasMessageContaining("not of this job");

        BlockingQueue<String> news = newsOf(ranks.get(0));
        ranks.get(1).abort(3, "enough");
        assertThat(news.take()).endsWith("aborted it with code 3: enough");
        ranks.forEach(Bootstrap::close);
    }

    @Test
    void theAbsentAreNamed() {
        environment.put("TUTTI_DEADLINE", "1s");
        assertThatThrownBy(join(1)::join).hasMessageContaining("rank 0 never came");
        assertThatThrownBy(join(0)::join).hasMessageContaining("ranks [1, 2, 3] of 4 never came within 1 s");
    }

    @Test
    void oneOfSeveralRanksNeverRunsAlone() {
        for (String name : List.of("OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS", "TUTTI_SIZE", "PMIX_RANK")) {
            assertThatThrownBy(() -> Bootstraps.join(new Settings(Map.of(name, "2"), Map.of())))
                    .hasMessageContainingAll(name + "=2", "no way to join");
        }
        Map<String, String> batchShell = Map.of("SLURM_PROCID", "0", "SLURM_NTASKS", "4");
        try (Bootstrap alone = Bootstraps.join(new Settings(batchShell, Map.of()))) {
            assertThat(alone.placement().size()).isOne();
        }
    }

    private List<Bootstrap> joinAll() {
        return Stream.of(0, 1, 2, 3).map(this::join).toList().stream()
                .map(CompletableFuture::join)
                .toList();
    }

    private CompletableFuture<Bootstrap> join(int rank) {
        environment.put("JOB_COMPLETION_INDEX", String.valueOf(rank));
        Settings settings = new Settings(environment, Map.of());
        return CompletableFuture.supplyAsync(() -> Bootstraps.join(settings), task -> new Thread(task).start());
    }

    private static BlockingQueue<String> newsOf(Bootstrap rank) {
        BlockingQueue<String> news = new LinkedBlockingQueue<>();
        rank.listen(new JobListener() {
            @Override
            public void onLeft(int other) {
                news.add(other + " left");
            }

            @Override
            public void onFailed(int other, String cause) {
                news.add(other + " failed: " + cause);
            }

            @Override
            public void onJobFailed(String cause) {
                news.add(cause);
            }
        });
        return news;
    }
}
