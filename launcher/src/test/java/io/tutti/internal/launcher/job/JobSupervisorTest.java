package io.tutti.internal.launcher.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.error.MpiException;
import io.tutti.internal.control.Bootstrap;
import io.tutti.internal.control.JobListener;
import io.tutti.internal.control.Placement;
import io.tutti.internal.control.diagnosis.FinalizeReport;
import io.tutti.internal.control.net.ControlAddress;
import io.tutti.internal.control.net.ControlChannel;
import io.tutti.internal.control.net.ControlServer;
import io.tutti.internal.control.protocol.ControlMessage;
import io.tutti.internal.runtime.diagnosis.CloseGuard;
import java.io.IOException;
import java.net.InetAddress;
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
import org.junit.jupiter.api.Test;

/** Both ends of the control protocol, over real connections but without processes. */
class JobSupervisorTest {
    private static final Duration DEADLINE = Duration.ofSeconds(60);

    private final ControlServer server = new ControlServer();
    private JobSupervisor supervisor = supervisor(JobPlan.OnFailure.ABORT);
    private final ControlAddress address =
            server.listenOnLoopback((caller, rank, request) -> supervisor.onCall(caller, rank, request));

    private JobSupervisor supervisor(JobPlan.OnFailure onFailure) {
        return new JobSupervisor(
                server, List.of(placement(0), placement(1)), onFailure, Duration.ofMillis(100), rank -> {});
    }

    @AfterEach
    void close() {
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
            leave(second);
            assertThat(newsOf(first).take()).isEqualTo("rank 1 left");
            leave(first);
            assertThat(newsOf(second).take()).isEqualTo("rank 0 left");
        }
        supervisor.onExit(0, 0);
        supervisor.onExit(1, 0);
        assertThat(supervisor.awaitOutcome(Optional.empty()).orElseThrow()).isEqualTo(new Outcome(0, ""));
    }

    @Test
    void joiningTakesTheSecretAndWorksOnce() {
        Map<String, String> stranger = new HashMap<>(address.environment(0, 2));
        stranger.put(ControlAddress.SECRET, "of another job");
        assertThatThrownBy(() -> Bootstrap.ofLauncher(stranger, DEADLINE))
                .isInstanceOf(MpiException.class)
                .hasMessageContaining("not of this job");

        join(0).close();
        assertThatThrownBy(() -> join(0)).hasMessageContaining("has joined before");
    }

    @Test
    void aFollowOnErrorThatComesFirstDoesNotHideItsCause() throws Exception {
        try (Bootstrap waiter = join(0);
                Bootstrap culprit = join(1)) {
            leave(culprit);
            newsOf(waiter).take();
            waiter.blame(1);
            leave(waiter);
            newsOf(culprit).take();
        }
        threw(0, "Result");
        threw(1, "Cause");
        assertThat(supervisor.awaitOutcome(Optional.empty()).orElseThrow())
                .isEqualTo(new Outcome(1, "rank 1 on here threw Cause"));
    }

    @Test
    void aCloseThatGivesUpFirstDoesNotHideTheExceptionBehindAnother() throws Exception {
        try (Bootstrap innocent = join(0);
                Bootstrap culprit = join(1)) {
            leave(innocent);
            newsOf(culprit).take();
            culprit.blame(0);
            leave(culprit);
            newsOf(innocent).take();
        }
        threw(0, "Result: receive on rank 0: " + CloseGuard.DEADLOCK);
        threw(1, "Cause\n\tSuppressed: Result");
        assertThat(supervisor.awaitOutcome(Optional.empty()).orElseThrow())
                .isEqualTo(new Outcome(1, "rank 1 on here threw Cause\n\tSuppressed: Result"));
    }

    @Test
    void aRankThatHangsUpAndLivesOnFailsTheJob() throws Exception {
        join(1).close();
        assertThat(supervisor.awaitOutcome(Optional.empty()).orElseThrow().message())
                .isEqualTo("rank 1 on here lost its connection to the launcher");
    }

    @Test
    void aRankThatExitsFailsTheJobEvenIfItsHangUpNeverArrives() throws Exception {
        try (Bootstrap silent = join(1)) {
            supervisor.onExit(silent.placement().rank(), 0);

            assertThat(supervisor.awaitOutcome(Optional.empty()).orElseThrow().message())
                    .isEqualTo("rank 1 on here exited with status 0 without closing Mpi");
        }
    }

    @Test
    void aRankThatClosedForAnExceptionHasFailedInAJobThatGoesOn() throws Exception {
        supervisor = supervisor(JobPlan.OnFailure.CONTINUE);
        try (Bootstrap survivor = join(0);
                Bootstrap thrower = join(1)) {
            var cards = CompletableFuture.supplyAsync(() -> thrower.allgather(""));
            assertThat(survivor.allgather("")).isEqualTo(cards.get());
            BlockingQueue<String> news = newsOf(survivor);
            leave(thrower);
            threw(1, "Cause\n\tat somewhere");

            assertThat(List.of(news.take(), news.take()))
                    .containsExactly("rank 1 left", "rank 1 failed: it threw Cause");
            leave(survivor);
        }
        supervisor.onExit(0, 0);
        supervisor.onExit(1, 1);

        assertThat(supervisor.awaitOutcome(Optional.empty()).orElseThrow())
                .isEqualTo(new Outcome(0, "the job went on after rank 1 on here threw Cause\n\tat somewhere"));
    }

    private static void leave(Bootstrap rank) {
        rank.leave(new FinalizeReport(List.of(), Map.of(), List.of()), true).join();
    }

    private void threw(int rank, String trace) throws IOException {
        try (ControlChannel channel = ControlChannel.dial(address.environment(rank, 2))) {
            channel.send(ControlMessage.of(ControlMessage.Kind.THREW, trace));
            channel.receive();
        }
    }

    private static BlockingQueue<String> newsOf(Bootstrap rank) {
        BlockingQueue<String> news = new LinkedBlockingQueue<>();
        rank.listen(new JobListener() {
            @Override
            public void onLeft(int other) {
                news.add("rank " + other + " left");
            }

            @Override
            public void onFailed(int other, String cause) {
                news.add("rank " + other + " failed: " + cause);
            }

            @Override
            public void onJobFailed(String cause) {
                news.add(cause);
            }
        });
        return news;
    }

    private Bootstrap join(int rank) {
        return Bootstrap.ofLauncher(address.environment(rank, 2), DEADLINE);
    }

    private static Placement placement(int rank) {
        return new Placement(
                rank, List.of(0, 1), "here", 2, InetAddress.getLoopbackAddress(), Path.of("/a b"), "secret");
    }
}
