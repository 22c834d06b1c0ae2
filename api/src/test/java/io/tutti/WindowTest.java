package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.Atomics.Ordering;
import io.tutti.Atomics.Scope;
import io.tutti.WindowEpochs.Assertion;
import io.tutti.WindowOperations.Padding;
import io.tutti.WindowOperations.Signal;
import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.op.ByteOp;
import io.tutti.op.DoubleOp;
import io.tutti.op.LongOp;
import io.tutti.op.ShortOp;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** What windows do alike on every link, over mapped memory and over the program's own. */
@ParameterizedClass
@ValueSource(strings = {"ring", "ipc", "udp", "mixed"})
@SuppressWarnings("try")
class WindowTest {
    private static final int RANKS = 3;
    private static Ranks job;

    WindowTest(String links) {}

    @BeforeParameterizedClassInvocation
    static void start(String links) {
        job = links.equals("mixed") ? Ranks.onNodes(0, 0, 1) : Ranks.over(links, RANKS);
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        job.close();
    }

    interface Program<A> {
        void run(Communicator world, Window<A> window, int next) throws Exception;
    }

    /** Runs a program on an allocated window, and then on one over an array. */
    private static <A> void onWindows(Datatype<A> type, int count, Program<A> program) {
        job.run(mpi -> {
            Communicator world = mpi.world();
            int next = (world.rank() + 1) % RANKS;
            try (Window<A> window = world.windows().allocate(type, count)) {
                program.run(world, window, next);
            }
            long[] memory = new long[(int) (count * type.extent() + 7) / 8];
            try (Window<A> window = world.windows().create(Buffer.untyped(memory, 0, count, type))) {
                program.run(world, window, next);
            }
        });
    }

    static void assertFails(ErrorClass expected, Runnable call) {
        assertThatThrownBy(call::run)
                .isInstanceOfSatisfying(
                        MpiException.class,
                        e -> assertThat(e.errorClass()).as(e.getMessage()).isEqualTo(expected));
    }

    private static long[] read(Window<long[]> window, int rank, int count) {
        long[] values = new long[count];
        window.get(Buffer.of(values), rank, 0);
        window.flush(rank);
        return values;
    }

    private static Buffer<long[]> longs(long... values) {
        return Buffer.of(values);
    }

    @Test
    void fencesCompletePutsAndGetsOfEverySize() {
        onWindows(Datatype.LONG, 40_000, (world, window, next) -> {
            for (int count : new int[] {0, 1, 1020, 1021, 2049, 40_000}) {
                long[] back = new long[count];
                window.fence(Assertion.NO_PRECEDE);
                window.put(longs(LongStream.range(next, next + count).toArray()), next, 0);
                try (Epoch epoch = window.fenced()) {
                    window.get(Buffer.of(back), world.rank(), 0);
                }
                assertThat(back)
                        .isEqualTo(LongStream.range(world.rank(), world.rank() + count)
                                .toArray());
            }
        });
    }

    @Test
    void derivedTypesApplyOnBothSides() {
        int count = 3000;
        onWindows(Datatype.LONG, 3 * count, (world, window, next) -> {
            long[] scattered =
                    LongStream.range(0, count).map(i -> 3 * (count - 1 - i)).toArray();
            TargetBuffer<long[]> backwards = new TargetBuffer<>(next, 1, 1, Datatype.LONG.indexedBlock(1, scattered));
            Datatype<long[]> evens = Datatype.LONG.vector(count, 1, 2);
            long[] source = LongStream.range(0, 2 * count).toArray();
            long[] old = new long[2 * count];
            long[] dense = new long[count];
            try (Epoch epoch = window.lockExclusive(next)) {
                window.put(Buffer.of(source, 0, 1, evens), backwards);
                window.flush(next);
                window.getAccumulate(
                        Buffer.of(source, 1, 1, evens), Buffer.of(old, 0, 1, evens), backwards, LongOp.SUM);
                window.flush(next);
                window.nonBlocking().get(Buffer.of(dense), backwards).await();
                long[] all = read(window, next, 3 * count);
                for (int i = 0; i < count; i++) {
                    int at = (int) scattered[i];
                    long[] seen = {old[2 * i], old[2 * i + 1], dense[i], all[at], all[at + 1], all[at + 2]};
                    assertThat(seen).isEqualTo(new long[] {2L * i, 0, 4L * i + 1, 0, 4L * i + 1, 0});
                }
            }
        });
    }

    @Test
    void longAccumulatesOfAllRanksAddUp() {
        int count = 70_000;
        onWindows(Datatype.DOUBLE, count, (world, window, next) -> {
            double[] sums = new double[count];
            window.fence();
            window.accumulate(
                    Buffer.of(IntStream.range(0, count).asDoubleStream().toArray()), 0, 0, DoubleOp.SUM);
            window.fence();
            window.nonBlocking()
                    .getAccumulate(Buffer.of(new double[0]), Buffer.of(sums), 0, 0, DoubleOp.NO_OP)
                    .await();
            assertThat(sums)
                    .isEqualTo(IntStream.range(0, count)
                            .mapToDouble(i -> RANKS * i)
                            .toArray());
        });
    }

    @Test
    void postAndStartPairOriginsWithTargets() {
        onWindows(Datatype.LONG, 1, (world, window, next) -> {
            Group origin = world.group().include((world.rank() + RANKS - 1) % RANKS);
            for (long round = 1; round <= 5; round++) {
                try (Epoch exposure = window.post(origin);
                        Epoch access = window.start(world.group().include(next))) {
                    window.put(longs(round), next, 0);
                    assertFails(ErrorClass.RMA_SYNC, () -> window.put(longs(-1), world.rank(), 0));
                }
                try (Epoch own = window.lockShared(world.rank())) {
                    assertThat(read(window, world.rank(), 1)).containsExactly(round);
                }
            }
            window.post(origin, Assertion.NO_STORE);
            assertThat(window.testOrigins()).isFalse();
            world.barrier();
            window.start(world.group().include(next));
            window.complete();
            while (!window.testOrigins()) {
                Thread.yield();
            }
            assertFails(ErrorClass.RMA_SYNC, window::awaitOrigins);
        });
    }

    @Test
    void anExclusiveLockExcludes() {
        int rounds = 20;
        onWindows(Datatype.LONG, 1, (world, window, next) -> {
            for (int i = 0; i < rounds; i++) {
                try (Epoch epoch = window.lockExclusive(0)) {
                    window.put(longs(read(window, 0, 1)[0] + 1), 0, 0);
                }
            }
            window.fence();
            assertThat(read(window, 0, 1)).containsExactly(RANKS * rounds);
        });
    }

    @Test
    void aWaitingWriterIsNotOvertakenByReaders() {
        onWindows(Datatype.LONG, 1, (world, window, next) -> {
            if (world.rank() == 0) {
                window.lockShared(0);
            }
            world.barrier();
            if (world.rank() == 1) {
                assertThat(window.tryLockExclusive(0)).isEmpty();
                window.tryLockShared(0).orElseThrow().close();
            }
            world.barrier();
            if (world.rank() == 2) {
                try (Epoch epoch = window.lockExclusive(0)) {
                    window.put(longs(7), 0, 0);
                }
            } else if (world.rank() == 1) {
                // Readers are let in until the writer has its ticket.
                for (Optional<Epoch> epoch; (epoch = window.tryLockShared(0)).isPresent(); ) {
                    epoch.get().close();
                }
                world.send(longs(), 0, 0);
                try (Epoch epoch = window.lockShared(0)) {
                    assertThat(read(window, 0, 1)).containsExactly(7);
                }
            } else {
                world.receive(longs(), 1, 0);
                window.unlock(0);
            }
        });
    }

    @Test
    void anInterruptedWaiterLeavesTheQueue() {
        onWindows(Datatype.LONG, 1, (world, window, next) -> {
            if (world.rank() == 0) {
                window.lockExclusive(0);
            }
            world.barrier();
            if (world.rank() != 0) {
                Thread.currentThread().interrupt();
                assertFails(ErrorClass.OTHER, () -> window.lockExclusive(0));
                assertThat(Thread.interrupted()).isTrue();
            }
            world.barrier();
            if (world.rank() == 0) {
                window.unlock(0);
            }
            try (Epoch epoch = window.lockExclusive(0)) {
                assertThat(window.longs().increment(0, 0)).isBetween(0L, RANKS - 1L);
            }
        });
    }

    @Test
    void theTargetNeedNotCallAnything() {
        CyclicBarrier outsideTutti = new CyclicBarrier(RANKS);
        onWindows(Datatype.LONG, 5000, (world, window, next) -> {
            if (world.rank() != 0) {
                try (Epoch epoch = window.lockExclusive(0)) {
                    long[] values = read(window, 0, 5000);
                    values[4999]++;
                    window.put(Buffer.of(values), 0, 0);
                }
            }
            outsideTutti.await();
            try (Epoch epoch = window.lockShared(0)) {
                assertThat(window.longs().get(0, 4999)).isEqualTo(RANKS - 1);
            }
        });
    }

    @Test
    void typedAtomicsReturnTheOldValue() {
        onWindows(Datatype.BYTE, 64, (world, window, next) -> {
            try (Epoch epoch = window.lockAll()) {
                for (int at : new int[] {0, 33}) {
                    LongAtomics l = window.longs();
                    long[] longs = {
                        l.testAndSet(next, at),
                        l.testAndSet(next, at),
                        l.increment(next, at),
                        l.add(next, at, 10),
                        l.and(next, at, 6),
                        l.or(next, at, 3),
                        l.xor(next, at, 9),
                        l.max(next, at, -1),
                        l.unsignedMax(next, at, -1),
                        l.min(next, at, 5),
                        l.unsignedMin(next, at, 5),
                        l.compareAndSwap(next, at, 4, 0),
                        l.compareAndSwap(next, at, 5, -8),
                        l.exchange(next, at, 3),
                        l.get(next, at)
                    };
                    assertThat(longs).containsExactly(0, 1, 1, 2, 12, 4, 7, 14, 14, -1, -1, 5, 5, -8, 3);
                    IntAtomics i = window.ints();
                    int in = at + 8;
                    int[] ints = {
                        i.testAndSet(next, in),
                        i.increment(next, in),
                        i.add(next, in, 10),
                        i.and(next, in, 6),
                        i.or(next, in, 3),
                        i.xor(next, in, 9),
                        i.max(next, in, -1),
                        i.unsignedMax(next, in, -1),
                        i.min(next, in, 5),
                        i.compareAndSwap(next, in, -1, -2),
                        i.unsignedMin(next, in, 5),
                        i.exchange(next, in, 3),
                        i.get(next, in)
                    };
                    assertThat(ints).containsExactly(0, 1, 2, 12, 4, 7, 14, 14, -1, -1, -2, 5, 3);
                    FloatAtomics f = window.floats();
                    int fl = at + 12;
                    float[] floats = {
                        f.add(next, fl, 1.5f),
                        f.max(next, fl, 2),
                        f.min(next, fl, -3),
                        f.compareAndSwap(next, fl, -3, 4),
                        f.max(next, fl, Float.NaN),
                        f.exchange(next, fl, 1),
                        f.get(next, fl)
                    };
                    assertThat(floats).containsExactly(0, 1.5f, 2, -3, 4, Float.NaN, 1);
                    DoubleAtomics d = window.doubles();
                    int db = at + 16;
                    double[] doubles = {
                        d.min(next, db, -0.0),
                        d.compareAndSwap(next, db, 0.0, 9),
                        d.add(next, db, 1.5),
                        d.max(next, db, 2),
                        d.min(next, db, Double.NaN),
                        d.exchange(next, db, 1),
                        d.get(next, db)
                    };
                    assertThat(doubles).containsExactly(0, -0.0, -0.0, 1.5, 2, Double.NaN, 1);
                }
            }
        });
    }

    @Test
    void noUpdateOfOneWordIsLost() {
        int rounds = 50;
        onWindows(Datatype.BYTE, 48, (world, window, next) -> {
            Runnable updates = () -> {
                for (int i = 0; i < rounds; i++) {
                    window.longs().with(Ordering.RELAXED, Scope.PROCESS).increment(0, 0);
                    window.accumulate(longs(1), new TargetBuffer<>(0, 0, 1, Datatype.LONG), LongOp.SUM);
                    for (long seen = 0, old; (old = window.longs().compareAndSwap(0, 0, seen, seen + 1)) != seen; ) {
                        seen = old;
                    }
                    window.accumulate(Buffer.of(new byte[] {1, 3}), 0, 8, ByteOp.SUM);
                    window.accumulate(
                            Buffer.of(new short[] {1}), new TargetBuffer<>(0, 10, 1, Datatype.SHORT), ShortOp.SUM);
                    Datatype<double[]> complex = Datatype.DOUBLE_COMPLEX;
                    window.accumulate(
                            Buffer.of(new double[] {1, 2}, complex),
                            new TargetBuffer<>(0, 16, 1, complex),
                            DoubleOp.SUM);
                    long[] pair = {i, -i};
                    window.accumulate(
                            Buffer.of(pair, Datatype.LONG2),
                            new TargetBuffer<>(0, 32, 1, Datatype.LONG2),
                            LongOp.MAXLOC);
                }
            };
            try (Epoch epoch = window.lockAll()) {
                CompletableFuture<Void> other = CompletableFuture.runAsync(updates, task -> new Thread(task).start());
                updates.run();
                other.join();
            }
            ByteBuffer all = ByteBuffer.allocate(48).order(ByteOrder.nativeOrder());
            try (Epoch epoch = window.fenced()) {
                window.get(Buffer.of(all), 0, 0);
            }
            int total = 2 * RANKS * rounds;
            assertThat(List.<Number>of(
                            all.getLong(0),
                            all.get(8),
                            all.get(9),
                            all.getShort(10),
                            all.getDouble(16),
                            all.getDouble(24),
                            all.getLong(32),
                            all.getLong(40)))
                    .containsExactly(
                            3L * total,
                            (byte) total,
                            (byte) (3 * total),
                            (short) total,
                            1.0 * total,
                            2.0 * total,
                            rounds - 1L,
                            1L - rounds);
        });
    }

    @Test
    void anyElementOfOneWordCanBeSwapped() {
        onWindows(Datatype.SHORT, 2, (world, window, next) -> {
            short[] old = {9};
            try (Epoch epoch = window.lockShared(next)) {
                window.compareAndSwap(Buffer.of(new short[] {0}), Buffer.of(new short[] {-5}), Buffer.of(old), next, 1);
                assertThat(old[0]).isZero();
                window.compareAndSwap(Buffer.of(new short[] {0}), Buffer.of(new short[] {6}), Buffer.of(old), next, 1);
                assertThat(old[0]).isEqualTo((short) -5);
                Buffer<short[]> two = Buffer.of(new short[2]);
                assertFails(ErrorClass.TYPE, () -> window.compareAndSwap(two, two, two, next, 0));
            }
        });
    }

    @Test
    void aSignalNeverComesBeforeItsData() {
        int count = 3000;
        onWindows(Datatype.LONG, count + 2, (world, window, next) -> {
            int previous = (world.rank() + RANKS - 1) % RANKS;
            try (Epoch epoch = window.lockAll()) {
                for (long round = 1; round <= 6; round++) {
                    long expected = round;
                    long[] data = new long[round % 2 == 0 ? count : 1];
                    Arrays.fill(data, round);
                    window.putAndSignal(Buffer.of(data), next, 0, count, Signal.ADD, 1);
                    assertThat(window.awaitSignal(previous, count, signal -> signal >= expected))
                            .isEqualTo(round);
                    assertThat(read(window, world.rank(), data.length)).isEqualTo(data);
                    window.putAndSignal(longs(), previous, 0, count + 1, Signal.SET, round);
                    window.awaitSignal(PointToPoint.ANY_SOURCE, count + 1, signal -> signal == expected);
                }
            }
        });
    }

    @Test
    void aGetPastTheEndCanPad() {
        onWindows(Datatype.DOUBLE, 3, (world, window, next) -> {
            double[] nan = new double[4];
            double[] zero = {9, 9, 9};
            double[] beyond = {9, 9};
            window.fence();
            window.put(Buffer.of(new double[] {1, 2, 3}), next, 0);
            try (Epoch epoch = window.fenced()) {
                window.get(Buffer.of(nan), next, 1, Padding.NAN);
                window.get(Buffer.of(zero), next, 2, Padding.ZERO);
                window.get(Buffer.of(beyond), next, Long.MAX_VALUE, Padding.ZERO);
                assertFails(ErrorClass.RMA_RANGE, () -> window.get(Buffer.of(nan), next, -1, Padding.ZERO));
            }
            assertThat(nan).containsExactly(2, 3, Double.NaN, Double.NaN);
            assertThat(zero).containsExactly(3, 0, 0);
            assertThat(beyond).containsExactly(0, 0);
        });
    }

    @Test
    void misuseFailsAtTheOriginAndTouchesNothing() {
        onWindows(Datatype.LONG, 4, (world, window, next) -> {
            long[] ones = {1, 1};
            assertFails(ErrorClass.RMA_SYNC, () -> window.put(longs(1), next, 0));
            assertFails(ErrorClass.RMA_SYNC, () -> window.longs().increment(next, 0));
            assertFails(ErrorClass.RMA_SYNC, () -> window.flush(next));
            assertFails(ErrorClass.RMA_SYNC, () -> window.unlock(next));
            assertFails(ErrorClass.RMA_SYNC, window::unlockAll);
            assertFails(ErrorClass.RMA_SYNC, window::complete);
            assertFails(ErrorClass.ASSERT, () -> window.fence(Assertion.NO_CHECK));
            try (Epoch epoch = window.lockShared(next)) {
                assertFails(ErrorClass.RMA_SYNC, () -> window.lockShared(next));
                assertFails(ErrorClass.RMA_SYNC, window::lockAll);
                assertFails(ErrorClass.RMA_SYNC, window::fence);
                assertFails(ErrorClass.RMA_SYNC, window::free);
                assertFails(ErrorClass.RMA_SYNC, () -> window.put(longs(1), world.rank(), 0));
                assertFails(ErrorClass.RANK, () -> window.put(longs(1), RANKS, 0));
                for (long at : new long[] {-1, 3, 5, 1L << 61, Long.MAX_VALUE}) {
                    assertFails(ErrorClass.RMA_RANGE, () -> window.put(longs(ones), next, at));
                    assertFails(ErrorClass.RMA_RANGE, () -> window.get(longs(ones), next, at));
                    assertFails(ErrorClass.RMA_RANGE, () -> window.accumulate(longs(ones), next, at, LongOp.SUM));
                }
                assertFails(ErrorClass.RMA_RANGE, () -> window.longs().increment(next, 4));
                assertFails(ErrorClass.RMA_RANGE, () -> window.putAndSignal(longs(1), next, 0, 4, Signal.SET, 1));
                assertFails(
                        ErrorClass.RMA_RANGE,
                        () -> window.put(longs(ones), new TargetBuffer<>(next, 0, 1, Datatype.LONG.vector(2, 1, 4))));
                assertFails(
                        ErrorClass.TRUNCATE,
                        () -> window.put(longs(ones), new TargetBuffer<>(next, 0, 1, Datatype.LONG)));
                assertFails(ErrorClass.OP, () -> window.accumulate(longs(1), next, 0, LongOp.of(Long::sum)));
                assertFails(ErrorClass.TYPE, () -> window.get(longs(ones), next, 0, Padding.NAN));
                window.nonBlocking().put(longs(1), PointToPoint.PROC_NULL, 0).await();
                assertThat(read(window, next, 4)).containsOnly(0);
                assertThat(ones).containsOnly(1);
            }
        });
    }

    @Test
    void aDynamicWindowReachesOnlyWhatIsAttached() {
        job.run(mpi -> {
            Communicator world = mpi.world();
            int next = (world.rank() + 1) % RANKS;
            long[] memory = new long[2000];
            try (Window<long[]> window = world.windows().createDynamic()) {
                long own = window.attach(Buffer.of(memory));
                long[] addresses = new long[RANKS];
                addresses[world.rank()] = own;
                world.allreduce(Buffer.of(addresses), Buffer.of(addresses), LongOp.SUM);
                long[] tooLong = new long[2001];
                Arrays.fill(tooLong, -1);
                try (Epoch epoch = window.lockAll()) {
                    window.put(longs(5), next, addresses[next] + 8);
                    assertThat(window.longs().add(next, addresses[next] + 8, 2)).isEqualTo(5);
                    window.put(Buffer.of(tooLong), next, addresses[next]);
                    assertFails(ErrorClass.RMA_RANGE, () -> window.flush(next));
                    assertFails(
                            ErrorClass.RMA_RANGE,
                            () -> window.nonBlocking()
                                    .get(Buffer.of(tooLong), next, 0)
                                    .await());
                }
                window.fence();
                assertThat(tooLong).containsOnly(-1);
                assertThat(memory).startsWith(0, 7, 0).containsOnly(0, 7);
                window.detach(own);
                assertFails(ErrorClass.RMA_ATTACH, () -> window.detach(own));
                window.fence();
                window.put(longs(5), next, addresses[next]);
                assertFails(ErrorClass.RMA_RANGE, window::fence);
            }
        });
    }

    @Test
    void aFloodOfPutsArrivesInFull() {
        int count = 4000;
        onWindows(Datatype.LONG, count, (world, window, next) -> {
            window.fence();
            for (int i = 0; i < count; i++) {
                window.put(longs(i), next, i);
            }
            window.fence();
            assertThat(read(window, world.rank(), count))
                    .isEqualTo(LongStream.range(0, count).toArray());
        });
    }
}
