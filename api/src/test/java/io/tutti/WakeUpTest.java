package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Each kind of wait is ended by what it waits for. Every round leaves a rank waiting until it has blocked with its
 * long timer, so rounds that only timers ended would take half again as long as the deadline.
 */
@Timeout(6)
class WakeUpTest extends OnEachLink {
    private static final int ROUNDS = 36;
    private static final long PAUSE_MILLIS = 12;

    private static void onPair(Consumer<Communicator> program) {
        between(program, program);
    }

    private static CompletableFuture<Status> afterPause() {
        return new CompletableFuture<Status>().completeOnTimeout(Status.EMPTY, PAUSE_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** The ranks take turns to be late. */
    private static boolean isLate(Communicator world, int round) {
        boolean isLate = round % 2 == world.rank();
        if (isLate) {
            afterPause().join();
        }
        return isLate;
    }

    @Test
    void aMessageWakesItsReceiverOrCompletesItsStage() {
        onPair(world -> {
            int[] got = new int[1];
            for (int round = 0; round < 2 * ROUNDS; round++) {
                if (isLate(world, round)) {
                    world.send(Buffer.of(new int[] {round}), 1 - world.rank(), 0);
                    continue;
                }
                Request request = world.nonBlocking().receive(Buffer.of(got), 1 - world.rank(), 0);
                if (round < ROUNDS) {
                    request.await();
                } else {
                    request.stage().toCompletableFuture().join();
                }
                assertThat(got[0]).isEqualTo(round);
            }
        });
    }

    @Test
    void anotherThreadWakesAWaiter() {
        ranks.run(mpi -> {
            for (int round = 0; round < ROUNDS; round++) {
                assertThat(mpi.request(afterPause()).await()).isEqualTo(Status.EMPTY);
            }
        });
    }

    @Test
    void aFenceWakesTheRankThatCameFirst() {
        onPair(world -> {
            try (Window<long[]> window = world.windows().allocateShared(Datatype.LONG, 1)) {
                window.fence();
                for (int round = 0; round < ROUNDS; round++) {
                    if (isLate(world, round)) {
                        window.longs().add(0, 0, 1);
                    }
                    window.fence();
                }
                assertThat(window.longs().get(0, 0)).isEqualTo(ROUNDS);
                window.fence();
            }
        });
    }

    @Test
    void anUnlockWakesTheNextInLine() {
        onPair(world -> {
            try (Window<long[]> window = world.windows().allocate(Datatype.LONG, 1)) {
                for (int round = 0; round < ROUNDS; round++) {
                    boolean isHolder = round % 2 == world.rank();
                    if (isHolder) {
                        window.lockExclusive(0);
                    }
                    world.barrier();
                    if (!isLate(world, round)) {
                        window.lockExclusive(0);
                    }
                    assertThat(window.longs().add(0, 0, 1)).isEqualTo(2 * round + (isHolder ? 0 : 1));
                    window.unlock(0);
                    world.barrier();
                }
            }
        });
    }
}
