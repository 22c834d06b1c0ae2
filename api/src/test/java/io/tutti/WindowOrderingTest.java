package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.tutti.Atomics.Ordering;
import io.tutti.Atomics.Scope;
import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.op.LongOp;
import java.util.Arrays;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Litmus tests of message passing: data goes to one window and a flag to another. Ranks 0 and 1 share a node, and rank
 * 2 has its own.
 */
@SuppressWarnings("try")
class WindowOrderingTest {
    /** Long enough that a put goes on well after its call has returned. */
    private static final int COUNT = 32 * 1024;

    private static Ranks job;

    @BeforeAll
    static void start() {
        job = Ranks.onNodes(0, 0, 1);
    }

    @AfterAll
    static void stop() {
        job.close();
    }

    /** Rank 0 writes to the holder and releases a flag; the holder acquires the flag and loads from its array. */
    @ParameterizedTest
    @CsvSource({
        "RELEASE, PROCESS, 0",
        "RELEASE, NODE, 0",
        "RELEASE, NODE, 1",
        "RELEASE, JOB, 1",
        "RELEASE, JOB, 2",
        "ACQUIRE_RELEASE, NODE, 1",
        "ACQUIRE_RELEASE, JOB, 2"
    })
    void aReleaseCompletesEarlierPutsWithinItsScope(Ordering ordering, Scope scope, int holder) {
        job.run(mpi -> {
            Communicator world = mpi.world();
            long[] memory = new long[COUNT];
            try (Window<long[]> data = world.windows().create(Buffer.of(memory));
                    Window<long[]> flags = world.windows().allocate(Datatype.LONG, 1);
                    Epoch dataEpoch = data.lockAll();
                    Epoch flagEpoch = flags.lockAll()) {
                for (long round = 1; round <= 5; round++) {
                    long[] values = new long[COUNT];
                    Arrays.fill(values, round);
                    if (world.rank() == 0) {
                        data.put(Buffer.of(values), holder, 0);
                        flags.longs().with(ordering, scope).exchange(holder, 0, round);
                    }
                    if (world.rank() == holder) {
                        while (flags.longs().with(Ordering.ACQUIRE, scope).get(holder, 0) != round) {
                            flags.sync();
                            Thread.yield();
                        }
                        assertThat(memory[COUNT - 1]).isEqualTo(round);
                        assertThat(memory).isEqualTo(values);
                    }
                    world.barrier();
                }
            }
        });
    }

    /** A put that its target refuses fails whichever call completes it, and so shows exactly which calls do. */
    @ParameterizedTest
    @CsvSource({
        "RELAXED, JOB, 0",
        "ACQUIRE, JOB, 0",
        "RELEASE, PROCESS, 1",
        "RELEASE, NODE, 2",
        "RELEASE, JOB, 3",
        "ACQUIRE_RELEASE, PROCESS, 1",
        "ACQUIRE_RELEASE, NODE, 2",
        "ACQUIRE_RELEASE, JOB, 3"
    })
    void anAtomicCompletesNothingElse(Ordering ordering, Scope scope, int targetsCompleted) {
        job.run(mpi -> {
            try (Window<long[]> empty = mpi.world().windows().createDynamic();
                    Window<long[]> flags = mpi.world().windows().allocate(Datatype.LONG, 1);
                    Epoch emptyEpoch = empty.lockAll();
                    Epoch flagEpoch = flags.lockAll()) {
                for (int target = 0; target < 3 && flags.rank() == 0; target++) {
                    empty.put(Buffer.of(new long[1]), target, 0);
                    Throwable byAtomic = catchThrowable(
                            () -> flags.longs().with(ordering, scope).increment(0, 0));
                    Throwable byFlush = catchThrowable(empty::flushAll);
                    assertThat(byAtomic != null).as("completed on %d", target).isEqualTo(target < targetsCompleted);
                    assertThat(byFlush != null).isEqualTo(byAtomic == null);
                }
            }
        });
    }

    @Test
    void twoRanksThatFlushTheirStoresCannotBothMissTheOthers() {
        int rounds = 2000;
        job.run(mpi -> {
            int self = mpi.world().rank();
            long[] seen = new long[rounds];
            try (Window<long[]> window = mpi.world().windows().allocate(Datatype.LONG, rounds);
                    Epoch epoch = window.lockAll()) {
                mpi.world().barrier();
                for (int i = 0; i < rounds && self < 2; i++) {
                    window.put(Buffer.of(new long[] {1}), self, i);
                    window.flush(self);
                    seen[i] = window.longs().with(Ordering.RELAXED, Scope.NODE).get(1 - self, i);
                }
            }
            mpi.world().allreduce(Buffer.of(seen), Buffer.of(seen), LongOp.SUM);
            assertThat(seen).doesNotContain(0);
        });
    }
}
