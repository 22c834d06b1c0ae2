package io.tutti;

import static io.tutti.Checks.assertFails;
import static io.tutti.Checks.one;
import static io.tutti.Checks.receiveInt;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A close gives up if the ranks that it waits for are in a deadlock, and only then. */
@Timeout(30)
@SuppressWarnings("try")
class CloseInDeadlockTest {
    /** Twice what it takes these ranks to find a deadlock. */
    private static final long SLOW_MS = 1_600;

    private static void onFiveRanks(Ranks.Program program) {
        try (Ranks ranks = Ranks.impatient(0, 0, 1, 1, 0)) {
            ranks.run(program);
        }
    }

    @Test
    void anExceptionComesOutOfAScopeThatWaitsForItsOwnRankByWayOfOthers() {
        onFiveRanks(mpi -> {
            Communicator world = mpi.world();
            int next = (world.rank() + 1) % world.size();
            int previous = (world.rank() + world.size() - 1) % world.size();
            if (world.rank() == 0) {
                assertThatThrownBy(() -> {
                            try (RequestScope scope = world.requests()) {
                                scope.receive(one(0), previous, 0);
                                throw new IllegalStateException("a bug");
                            }
                        })
                        .hasMessage("a bug")
                        .satisfies(e -> assertThat(e.getSuppressed()[0]).hasMessageContaining("deadlock"));
                world.send(one(7), next, 0);
                assertThat(receiveInt(world, previous, 0)).isEqualTo(7);
            } else {
                world.send(one(receiveInt(world, previous, 0)), next, 0);
            }
        });
    }

    @Test
    void andOutOfOneThatWaitsForARankThatJoinsAStage() {
        try (Ranks ranks = new Ranks(Map.of("TUTTI_DEADLOCK_AFTER", "10ms", "TUTTI_DEADLINE", "3s"), 0, 0)) {
            ranks.run(mpi -> {
                Communicator world = mpi.world();
                if (world.rank() == 0) {
                    RequestScope scope = world.requests();
                    scope.receive(one(0), 1, 0);
                    assertThatThrownBy(scope::close).hasMessageContaining("deadlock");
                    world.send(one(7), 1, 0);
                } else {
                    world.nonBlocking()
                            .receive(one(0), 0, 0)
                            .stage()
                            .toCompletableFuture()
                            .join();
                }
            });
        }
    }

    @Test
    void noCloseGivesUpOnARankThatWaitsForASlowOne(@TempDir Path directory) {
        onFiveRanks(mpi -> {
            Communicator world = mpi.world();
            int self = world.rank();
            try (Communicator team = world.split(self / 4, 0)) {
                if (self == 4) {
                    Thread.sleep(SLOW_MS);
                    world.send(one(7), 3, 0);
                    return;
                }
                // Ranks 0, 1 and 2 each wait for rank 3 in another kind of close.
                int[] memory = new int[1];
                try (ParallelFile file =
                                team.files().open(directory.resolve("f"), FileMode.CREATE, FileMode.WRITE_ONLY);
                        Window<int[]> window = team.windows().create(Buffer.of(memory));
                        RequestScope scope = world.requests()) {
                    if (self == 0) {
                        file.close();
                        assertThat(directory.resolve("f")).hasSize(4);
                    } else if (self == 1) {
                        window.close();
                        assertThat(memory).containsExactly(7);
                    } else if (self == 2) {
                        scope.receive(one(0), 3, 0);
                    } else {
                        int value = receiveInt(world, 4, 0);
                        file.writeAt(0, one(value));
                        try (Epoch epoch = window.lockShared(1)) {
                            window.put(one(value), 1, 0);
                        }
                        world.send(one(value), 2, 0);
                    }
                }
            }
        });
    }

    @Test
    void norOnARankWhoseOtherThreadSleeps() {
        onFiveRanks(mpi -> {
            Communicator world = mpi.world();
            if (world.rank() == 0) {
                try (RequestScope scope = world.requests()) {
                    scope.receive(one(0), 1, 0);
                }
                world.send(one(7), 1, 0);
            } else if (world.rank() == 1) {
                Thread sender = new Thread(() -> {
                    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(SLOW_MS));
                    world.send(one(0), 0, 0);
                });
                sender.setDaemon(false);
                sender.start();
                assertThat(receiveInt(world, 0, 0)).isEqualTo(7);
            }
        });
    }

    @Test
    void aWindowGivesUpBeforeAScopeDoes() {
        onFiveRanks(mpi -> {
            Communicator world = mpi.world();
            int[] got = new int[1];
            try (Window<long[]> window = world.windows().allocate(Datatype.LONG, 1);
                    RequestScope scope = world.requests()) {
                if (world.rank() == 0) {
                    Thread.sleep(300);
                    window.close();
                    got[0] = 7;
                }
                scope.broadcast(Buffer.of(got), 0);
            }
            assertThat(got).containsExactly(7);
        });
    }

    @Test
    void aRankThatOwesASendLeavesWhenItsReceiverIsInADeadlock() {
        try (Ranks job = Ranks.impatient(0, 0, 0)) {
            job.run(mpi -> {
                Communicator world = mpi.world();
                if (world.rank() == 2) {
                    world.nonBlocking().send(one(0), 0, 1, SendMode.SYNCHRONOUS);
                    mpi.close();
                    job.kill(2);
                } else if (world.rank() == 1) {
                    assertThat(receiveInt(world, 0, 0)).isEqualTo(7);
                } else {
                    assertFails(ErrorClass.PROC_FAILED, "rank 2", () -> receiveInt(world, Communicator.ANY_SOURCE, 0));
                    world.send(one(7), 1, 0);
                }
            });
        }
    }
}
