package io.tutti;

import static io.tutti.OnWindows.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.attribute.AttributeKey;
import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How windows begin and end, and what becomes of those who wait for a rank that is gone. */
@SuppressWarnings("try")
class WindowLifeTest {
    private static Ranks job;

    @BeforeAll
    static void start() {
        job = new Ranks(Map.of(), 0, 0, 0);
    }

    @AfterAll
    static void stop() {
        job.close();
    }

    @Test
    void anInterruptIsNotTakenForALackOfMemory() {
        try (Ranks ranks = Ranks.over("ring", 1)) {
            ranks.run(mpi -> {
                Thread.currentThread().interrupt();
                try (Window<long[]> window = mpi.world().windows().allocate(Datatype.LONG, 8)) {
                    assertThat(Thread.interrupted()).isTrue();
                    assertThat(window.bytesOf(0)).isEqualTo(64);
                }
            });
        }
    }

    @Test
    void aSharedWindowShowsEveryPartAndItsViewsOutliveIt() {
        job.run(mpi -> {
            int self = mpi.world().rank();
            int next = (self + 1) % 3;
            Window<int[]> window = mpi.world().windows().allocateShared(Datatype.INT, self + 1);
            window.memory().putInt(4 * self, 10 + self);
            window.fence();
            ByteBuffer neighbour = window.memoryOf(next);
            assertThat(window.bytesOf(next)).isEqualTo(4L * next + 4).isEqualTo(neighbour.capacity());
            assertThat(window.unitOf(next)).isEqualTo(4);
            assertThat(window.ints().get(next, next)).isEqualTo(10 + next);
            window.free();
            window.close();
            assertFails(ErrorClass.WIN, () -> window.ints().get(next, 0));
            assertFails(ErrorClass.WIN, window::memory);
            if (self == 0) {
                System.gc();
            }
            mpi.world().barrier();
            assertThat(neighbour.getInt(4 * next)).isEqualTo(10 + next);
        });
    }

    @Test
    void aWindowHasANameHintsAttributesAndAHandler() {
        job.run(mpi -> {
            List<Object> heard = new ArrayList<>();
            AttributeKey<String> key =
                    AttributeKey.of("note", (owner, value) -> Optional.empty(), (owner, value) -> heard.add(value));
            try (Window<byte[]> window = mpi.world().windows().allocate(0, 1, Info.of("no_locks", "true"))) {
                window.setName("empty");
                window.attributes().set(key, "deleted");
                window.setErrorHandler((handle, error) -> heard.add(handle.name()));
                assertFails(ErrorClass.RMA_SYNC, () -> window.lockShared(0));
                assertFails(ErrorClass.RMA_FLAVOR, () -> window.attach(Buffer.empty()));
                assertThat(window.info().get("no_locks")).contains("true");
                assertThat(window.group()).isEqualTo(mpi.world().group());
                assertThat(window.flavor()).isEqualTo(Window.Flavor.ALLOCATED);
            }
            assertThat(heard).containsExactly("empty", "empty", "deleted");
        });
    }

    @Test
    void aBufferKeepsItsByteOrder() {
        job.run(mpi -> {
            ByteBuffer memory = ByteBuffer.allocateDirect(8).order(ByteOrder.BIG_ENDIAN);
            try (Window<int[]> window = mpi.world().windows().create(Buffer.of(memory.asIntBuffer()));
                    Epoch epoch = window.fenced()) {
                window.ints().add((window.rank() + 1) % 3, 1, 258);
            }
            assertThat(memory.getInt(4)).isEqualTo(258);
        });
    }

    @Test
    void ifOneRankCannotMakeItsPartAllFail() {
        job.run(mpi -> {
            Windows windows = mpi.world().windows();
            boolean isOdd = mpi.world().rank() == 1;
            assertFails(ErrorClass.NO_MEM, () -> windows.allocate(Datatype.BYTE, isOdd ? 1L << 31 : 8));
            assertFails(ErrorClass.SIZE, () -> windows.allocate(Datatype.LONG, isOdd ? -1 : 8));
            assertFails(ErrorClass.DISP, () -> windows.allocate(8, isOdd ? 0 : 1, Info.EMPTY));
            Datatype<long[]> gaps = Datatype.LONG.vector(2, 1, isOdd ? 2 : 1);
            assertFails(ErrorClass.BUFFER, () -> windows.create(Buffer.of(new long[3], 0, 1, gaps)));
            ByteBuffer bytes = ByteBuffer.allocate(8);
            assertFails(ErrorClass.BUFFER, () -> windows.create(Buffer.of(isOdd ? bytes.asReadOnlyBuffer() : bytes)));
        });
    }

    @Test
    void aJobOfOneRankHasWindows() {
        try (Mpi mpi = Mpi.init();
                Window<long[]> window = mpi.world().windows().allocate(Datatype.LONG, 1);
                Epoch epoch = window.fenced()) {
            window.longs().add(0, 0, 42);
            assertThat(window.memory().getLong(0)).isEqualTo(42);
        }
    }

    @Test
    void operationsWithinANodeAllocateNothing() {
        job.run(mpi -> {
            var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
            Buffer<long[]> one = Buffer.of(new long[1]);
            try (Window<long[]> window = mpi.world().windows().allocate(Datatype.LONG, 2);
                    Epoch epoch = window.lockAll()) {
                long least = Long.MAX_VALUE;
                for (int round = 0; round < 3; round++) {
                    long before = threads.getCurrentThreadAllocatedBytes();
                    for (int i = 0; i < 1000; i++) {
                        window.put(one, 0, 0);
                        window.get(one, 1, 0);
                        window.longs().increment(0, 1);
                        window.longs().max(0, 1, 0);
                        window.flush(0);
                    }
                    least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
                }
                assertThat(least).isZero();
            }
        });
    }

    @Test
    void aFenceOrSignalFailsOnceItsPeerHasClosedTheWindow() {
        job.run(mpi -> {
            try (Window<long[]> window = mpi.world().windows().allocate(Datatype.LONG, 1)) {
                if (window.rank() == 1) {
                    assertFails(ErrorClass.RMA_SYNC, window::fence);
                    assertFails(
                            ErrorClass.RMA_SYNC,
                            () -> window.start(window.group().include(2)));
                    assertFails(ErrorClass.RMA_SYNC, () -> window.awaitSignal(0, 0, signal -> signal > 0));
                    assertFails(
                            ErrorClass.RMA_SYNC, () -> window.awaitSignal(0, 0, signal -> signal > 0, Duration.ZERO));
                    assertFails(
                            ErrorClass.RMA_SYNC,
                            () -> window.awaitSignal(PointToPoint.ANY_SOURCE, 0, signal -> signal > 0));
                }
            }
        });
    }

    @Test
    void aCloseDoesNotHangOnRanksThatWaitForItsRank() {
        try (Ranks impatient = Ranks.impatient(0, 0, 0)) {
            impatient.run(mpi -> {
                Communicator world = mpi.world();
                long[] memory = {world.rank() + 5};
                try (Window<long[]> window = world.windows().create(Buffer.of(memory))) {
                    if (world.rank() == 0) {
                        window.close();
                    }
                    world.barrier();
                    if (world.rank() != 0) {
                        try (Epoch epoch = window.lockShared(0)) {
                            assertThat(window.longs().get(0, 0)).isEqualTo(5);
                        }
                    }
                }
            });
        }
    }

    /** Rank 1 holds rank 0's lock and leaves; rank 0 waits on its node, and rank 2 across nodes. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void waitersFailWhenTheHolderIsGone(boolean leavesJob) {
        try (Ranks mixed = Ranks.onNodes(0, 0, 1)) {
            mixed.run(mpi -> {
                assertFails(ErrorClass.RMA_SHARED, () -> mpi.world().windows().allocateShared(Datatype.LONG, 1));
                try (Window<long[]> window = mpi.world().windows().allocate(Datatype.LONG, 1)) {
                    if (window.rank() == 1) {
                        window.lockExclusive(0);
                    }
                    mpi.world().barrier();
                    if (window.rank() != 1) {
                        assertFails(
                                leavesJob ? ErrorClass.PROC_FAILED : ErrorClass.RMA_SYNC, () -> window.lockShared(0));
                    } else if (leavesJob) {
                        mpi.close();
                    }
                }
            });
        }
    }

    @Test
    void theEndOfAFenceEpochDoesNotHangOnRanksThatWaitForItsRank() {
        try (Ranks impatient = Ranks.impatient(0, 0)) {
            impatient.run(mpi -> {
                try (Window<long[]> window = mpi.world().windows().allocate(Datatype.LONG, 1)) {
                    Epoch epoch = window.fenced();
                    if (window.rank() == 0) {
                        assertFails(ErrorClass.RMA_SYNC, epoch::close);
                    }
                    mpi.world().barrier();
                }
            });
        }
    }
}
