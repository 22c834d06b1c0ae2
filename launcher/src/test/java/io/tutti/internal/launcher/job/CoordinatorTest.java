package io.tutti.internal.launcher.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.error.MpiException;
import io.tutti.internal.runtime.bootstrap.Bootstrap;
import io.tutti.internal.runtime.bootstrap.JobListener;
import io.tutti.internal.runtime.bootstrap.Placement;
import io.tutti.internal.runtime.control.ControlChannel;
import io.tutti.internal.runtime.control.ControlMessage;
import io.tutti.internal.runtime.control.ControlServer;
import io.tutti.internal.runtime.control.LauncherBootstrap;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Both ends of the control protocol, over real connections but without processes. */
class CoordinatorTest {
    private final Coordinator coordinator = new Coordinator(
            List.of(placement(0), placement(1)), JobPlan.OnFailure.ABORT, Duration.ofMillis(100), rank -> {});
    private ControlServer server;

    @BeforeEach
    void listen() throws IOException {
        server = new ControlServer(new ServerSocket(0, 9, InetAddress.getLoopbackAddress()), 2, "secret", coordinator);
    }

    @AfterEach
    void close() throws IOException {
        server.close();
    }

    @Test
    void ranksMeetHearOfEachOtherAndLeave() throws Exception {
        try (Bootstrap first = join(0);
                Bootstrap second = join(1)) {
            assertThat(second.placement()).isEqualTo(placement(1));
            for (String round : List.of("a\nb", "")) {
                var cards = CompletableFuture.supplyAsync(() -> second.allgather(round + 1));
                assertThat(first.allgather(round + 0))
                        .containsExactly(round + 0, round + 1)
                        .isEqualTo(cards.get());
            }
            second.leave();
            assertThat(firstNews(first)).isEqualTo("rank 1 left");
            first.leave();
            assertThat(firstNews(second)).isEqualTo("rank 0 left");
        }
        coordinator.onExit(0, 0);
        coordinator.onExit(1, 0);
        assertThat(coordinator.awaitOutcome(Optional.empty()).orElseThrow()).isEqualTo(new Outcome(0, ""));
    }

    @Test
    void joiningTakesTheSecretAndWorksOnce() {
        assertThat(LauncherBootstrap.connect(Map.of())).isEmpty();
        Map<String, String> stranger = new HashMap<>(server.environment(0, "127.0.0.1"));
        stranger.put(ControlChannel.SECRET, "of another job");
        assertThatThrownBy(() -> LauncherBootstrap.connect(stranger))
                .isInstanceOf(MpiException.class)
                .hasMessageContaining("not of this job");

        join(0).close();
        assertThatThrownBy(() -> join(0)).hasMessageContaining("has joined before");
    }

    @Test
    void aFollowOnErrorThatComesFirstDoesNotHideItsCause() throws Exception {
        try (Bootstrap waiter = join(0);
                Bootstrap culprit = join(1)) {
            culprit.leave();
            firstNews(waiter);
            waiter.blame(1);
            waiter.leave();
            firstNews(culprit);
        }
        threw(0, "Result");
        threw(1, "Cause");
        assertThat(coordinator.awaitOutcome(Optional.empty()).orElseThrow())
                .isEqualTo(new Outcome(1, "rank 1 on here threw Cause"));
    }

    @Test
    void aRankThatHangsUpAndLivesOnFailsTheJob() throws Exception {
        join(1).close();
        assertThat(coordinator.awaitOutcome(Optional.empty()).orElseThrow().message())
                .isEqualTo("rank 1 on here lost its connection to the launcher");
    }

    @Test
    void aRankThatExitsFailsTheJobEvenIfItsHangUpNeverArrives() throws Exception {
        try (Bootstrap silent = join(1)) {
            coordinator.onExit(silent.placement().rank(), 0);

            assertThat(coordinator.awaitOutcome(Optional.empty()).orElseThrow().message())
                    .isEqualTo("rank 1 on here exited with status 0 without closing Mpi");
        }
    }

    private void threw(int rank, String trace) throws IOException {
        try (ControlChannel channel = ControlChannel.dial(server.environment(rank, "127.0.0.1"))) {
            channel.send(new ControlMessage(ControlMessage.Kind.THREW, 0, trace));
            channel.receive();
        }
    }

    private static String firstNews(Bootstrap rank) throws InterruptedException {
        BlockingQueue<String> news = new LinkedBlockingQueue<>();
        rank.listen(new JobListener() {
            @Override
            public void onLeft(int other) {
                news.add("rank " + other + " left");
            }

            @Override
            public void onFailed(int other, String cause) {
                news.add("rank " + other + " failed");
            }

            @Override
            public void onJobFailed(String cause) {
                news.add(cause);
            }
        });
        return news.take();
    }

    private Bootstrap join(int rank) {
        return LauncherBootstrap.connect(server.environment(rank, "127.0.0.1")).orElseThrow();
    }

    private static Placement placement(int rank) {
        return new Placement(
                rank, List.of(0, 1), "here", 2, InetAddress.getLoopbackAddress(), Path.of("/a b"), "secret");
    }
}
