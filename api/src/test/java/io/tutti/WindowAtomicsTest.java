package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.Atomics.Ordering;
import io.tutti.Atomics.Scope;
import io.tutti.WindowOperations.Signal;
import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.op.ByteOp;
import io.tutti.op.DoubleOp;
import io.tutti.op.LongOp;
import io.tutti.op.ShortOp;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Atomics and signals. */
@SuppressWarnings("try")
class WindowAtomicsTest extends OnWindows {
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
    void aWaitForASignalMayHaveADeadline() {
        onWindows(Datatype.LONG, 1, (world, window, next) -> {
            int any = PointToPoint.ANY_SOURCE;
            try (Epoch epoch = window.lockAll()) {
                assertThat(window.awaitSignal(any, 0, signal -> signal > 0, Duration.ZERO))
                        .isEmpty();
                assertThat(window.awaitSignal(any, 0, signal -> signal > 0, Duration.ofMillis(2)))
                        .isEmpty();
                world.barrier();
                window.putAndSignal(longs(), next, 0, 0, Signal.SET, 7);
                assertThat(window.awaitSignal(any, 0, signal -> signal > 0, Duration.ofMinutes(1)))
                        .hasValue(7);
            }
        });
    }
}
