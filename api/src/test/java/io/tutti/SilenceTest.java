package io.tutti;

import static io.tutti.Checks.assertFails;
import static io.tutti.Checks.one;
import static io.tutti.Checks.receiveInt;
import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.error.ErrorClass;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

/** Ranks that say nothing, for a reason or none. These jobs mostly sleep, so the three kinds of link run at once. */
class SilenceTest {
    private static final Duration DEADLINE = Duration.ofSeconds(2);

    private static void onEachLink(int size, Ranks.Program... programs) {
        List<CompletableFuture<?>> jobs = new ArrayList<>();
        for (String link : List.of("ring", "ipc", "udp")) {
            for (Ranks.Program program : programs) {
                Ranks job = new Ranks(Map.of("TUTTI_TRANSPORT", link, "TUTTI_DEADLINE", "2s"), new int[size]);
                Runnable run = () -> {
                    try (job) {
                        job.run(program);
                    }
                };
                jobs.add(CompletableFuture.runAsync(run, task -> new Thread(task).start()));
            }
        }
        jobs.forEach(CompletableFuture::join);
    }

    @Test
    void ranksThatComputeOrPauseAloneOrTogetherAreNotAccused() {
        onEachLink(2, SilenceTest::computeAndPause, SilenceTest::suspendAll);
    }

    private static void computeAndPause(Mpi mpi) throws InterruptedException {
        Communicator world = mpi.world();
        if (world.rank() == 0) {
            assertThat(receiveInt(world, 1, 0)).isEqualTo(7);
        } else {
            Ranks.freeze(mpi, DEADLINE.dividedBy(4));
            Thread.sleep(DEADLINE.toMillis() * 3 / 2);
            world.send(one(7), 0, 0);
        }
        assertThat(world.recovery().agree(true)).isTrue();
    }

    private static void suspendAll(Mpi mpi) {
        mpi.world().barrier();
        Ranks.freeze(mpi, DEADLINE.plusMillis(500));
        assertThat(mpi.world().recovery().agree(true)).isTrue();
    }

    /** Rank 0 only probes, and for a rank whose own watcher is frozen too. */
    @Test
    void frozenRanksAreFoundThoughNoLinkToThemIsOpen() {
        CountDownLatch found = new CountDownLatch(3);
        onEachLink(3, mpi -> {
            Communicator world = mpi.world();
            if (world.rank() == 0) {
                try {
                    assertFails(
                            ErrorClass.PROC_FAILED,
                            "rank 2 is lost: nothing was heard from it for 2 s",
                            () -> world.probe(2, 0));
                    assertThat(world.recovery().shrink().size()).isEqualTo(1);
                } finally {
                    found.countDown();
                }
            } else {
                world.context.progress().enter();
                found.await();
                world.context.progress().exit();
                assertFails(ErrorClass.PROC_ABORTED, "is lost", () -> receiveInt(world, 0, 0));
            }
        });
    }
}
