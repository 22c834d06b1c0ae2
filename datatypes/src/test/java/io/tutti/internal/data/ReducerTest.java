package io.tutti.internal.data;

import static io.tutti.internal.data.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.op.BooleanOp;
import io.tutti.op.ByteOp;
import io.tutti.op.DoubleOp;
import io.tutti.op.FloatOp;
import io.tutti.op.HalfFloat;
import io.tutti.op.IntOp;
import io.tutti.op.Op;
import io.tutti.op.Operator;
import io.tutti.op.ShortOp;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ReducerTest {
    private static final List<Datatype<?>> INTEGERS = List.of(
            Datatype.BYTE,
            Datatype.SHORT,
            Datatype.INT,
            Datatype.LONG,
            Datatype.UINT8,
            Datatype.UINT16,
            Datatype.UINT32,
            Datatype.UINT64,
            Datatype.CHAR);
    private static final List<Operator> FLOATING =
            List.of(Operator.SUM, Operator.PROD, Operator.MAX, Operator.MIN, Operator.MAX_NUMBER, Operator.MIN_NUMBER);

    @Property(seed = "4", tries = 800)
    void integerOperatorsMatchANaiveLoop(@ForAll long seed) {
        Random random = new Random(seed);
        int which = random.nextInt(INTEGERS.size());
        Operator op = List.of(Operator.values()).get(random.nextInt(Operator.UNSIGNED_MIN.ordinal() + 1));
        int spare = Long.SIZE - Byte.SIZE * (int) INTEGERS.get(which).size();
        check(random, op, INTEGERS.get(which), (a, b) -> {
            int unsigned = Long.compareUnsigned(a << spare, b << spare);
            int order = which >= 4 ? unsigned : Long.compare(a << spare, b << spare);
            return switch (op) {
                case MAX -> order > 0 ? a : b;
                case MIN -> order < 0 ? a : b;
                case UNSIGNED_MAX -> unsigned > 0 ? a : b;
                case UNSIGNED_MIN -> unsigned < 0 ? a : b;
                case SUM -> a + b;
                case PROD -> a * b;
                case BAND -> a & b;
                case BOR -> a | b;
                case BXOR -> a ^ b;
                case LAND -> a != 0 && b != 0 ? 1 : 0;
                case LOR -> a != 0 || b != 0 ? 1 : 0;
                default -> (a != 0) != (b != 0) ? 1 : 0;
            };
        });
    }

    @Property(seed = "5", tries = 200)
    void floatingOperatorsMatchANaiveLoop(@ForAll long seed) {
        Random random = new Random(seed);
        Operator op = FLOATING.get(random.nextInt(FLOATING.size()));
        double[] special = {Double.NaN, 0.0, -0.0, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};
        double[] in = random.doubles(2500)
                .map(x -> x < 0.2 ? special[random.nextInt(5)] : (float) random.nextGaussian())
                .toArray();
        double[] inOut = Arrays.copyOfRange(in, 1, in.length + 1);
        double[] expected = new double[in.length];
        float[][] floats = new float[3][in.length];
        for (int i = 0; i < in.length; i++) {
            double a = in[i];
            double b = inOut[i];
            expected[i] = switch (op) {
                case SUM -> a + b;
                case PROD -> a * b;
                case MAX -> Math.max(a, b);
                case MIN -> Math.min(a, b);
                default ->
                    Arrays.stream(new double[] {a, b})
                            .filter(x -> !Double.isNaN(x))
                            .reduce(op == Operator.MAX_NUMBER ? Math::max : Math::min)
                            .orElse(Double.NaN);
            };
            floats[0][i] = (float) a;
            floats[1][i] = (float) b;
            floats[2][i] = (float) expected[i];
        }
        DoubleOp.valueOf(op.name()).reduce(Buffer.of(in), Buffer.of(inOut));
        FloatOp.valueOf(op.name()).reduce(Buffer.of(floats[0]), Buffer.of(floats[1]));
        assertThat(Arrays.mismatch(inOut, expected)).isEqualTo(-1);
        assertThat(Arrays.mismatch(floats[1], floats[2])).isEqualTo(-1);
    }

    /** Combines operands in random kinds of storage, into the left one, the right one or a third. */
    private static void check(Random random, Operator op, Datatype<?> type, LongBinaryOperator naive) {
        int size = (int) type.size();
        int count = random.nextInt(10) == 0 ? 20_000 / size : random.nextInt(70);
        ByteBuffer[] packed = new ByteBuffer[3];
        Arrays.setAll(
                packed, i -> ByteBuffer.allocate(count * size + Long.BYTES).order(ByteOrder.LITTLE_ENDIAN));
        for (int i = 0; i < count; i++) {
            long a = random.nextInt(4) == 0 ? 0 : random.nextLong() >> (Long.SIZE - Byte.SIZE * size);
            long b = random.nextInt(4) == 0 ? 0 : random.nextLong() >> (Long.SIZE - Byte.SIZE * size);
            packed[0].putLong(i * size, a);
            packed[1].putLong(i * size, b);
            packed[2].putLong(i * size, naive.applyAsLong(a, b));
        }
        Region<?>[] regions = new Region<?>[3];
        Arrays.setAll(regions, i -> storage(random, type, count + 1));
        long bytes = (long) count * size;
        for (int i = 0; i < 2; i++) {
            Region.copy(Region.of(Buffer.of(packed[i], count, type)), 0, regions[i], size, bytes);
        }
        Region<?> out = regions[random.nextInt(3)];
        Reducer.of(op.untyped(), type).combine(regions[0], size, regions[1], size, out, size, bytes);
        Region.copy(out, size, Region.of(Buffer.of(packed[0], count, type)), 0, bytes);
        assertThat(packed[0].limit((int) bytes)).as("%s on %s", op, type).isEqualTo(packed[2].limit((int) bytes));
    }

    private static Region<?> storage(Random random, Datatype<?> type, int count) {
        int bytes = count * (int) type.size();
        return Region.of(
                switch (random.nextInt(7)) {
                    case 0 -> Buffer.of(ByteBuffer.allocateDirect(bytes), count, type);
                    case 1 -> Buffer.untyped(new byte[bytes + 1], 1, count, type);
                    case 2 -> Buffer.untyped(new long[bytes], 0, count, type.resized(0, 2 * type.size()));
                    default -> Region.allocate(type, bytes);
                });
    }

    @Test
    void theDatatypeChoosesTheKernel() {
        double[] complex = {3, 4};
        DoubleOp.PROD.reduce(
                Buffer.of(new double[] {1, 2}, Datatype.DOUBLE_COMPLEX), Buffer.of(complex, Datatype.DOUBLE_COMPLEX));
        assertThat(complex).containsExactly(-5, 10);
        float[] single = {3, 4};
        FloatOp.PROD.reduce(
                Buffer.of(new float[] {1, 2}, Datatype.FLOAT_COMPLEX), Buffer.of(single, Datatype.FLOAT_COMPLEX));
        assertThat(single).containsExactly(-5, 10);
        for (HalfFloat format : HalfFloat.values()) {
            short[] half = {format.fromFloat(1.5f)};
            ShortOp.SUM.reduce(
                    Buffer.of(new short[] {format.fromFloat(-4)}, format.datatype()),
                    Buffer.of(half, format.datatype()));
            assertThat(format.toFloat(half[0])).isEqualTo(-2.5f);
        }
        boolean[] flags = {true, false, true, false};
        BooleanOp.LXOR.reduce(Buffer.of(new boolean[] {true, true, false, false}), Buffer.of(flags));
        assertThat(flags).containsExactly(false, true, true, false);
    }

    @Test
    void locationsBreakTiesTowardTheLowerIndex() {
        int[] pairs = {5, 3, 1, 0, 9, 4};
        IntOp.MAXLOC.reduce(Buffer.of(new int[] {5, 2, 7, 8, 9, 6}, Datatype.INT2), Buffer.of(pairs, Datatype.INT2));
        assertThat(pairs).containsExactly(5, 2, 7, 8, 9, 4);
        ByteBuffer in = ByteBuffer.allocate(16_000);
        ByteBuffer inOut = ByteBuffer.allocate(16_000);
        for (int i = 0; i < 1000; i++) {
            in.putDouble(16 * i, i == 999 ? Double.NaN : i).putInt(16 * i + 8, 1);
            inOut.putDouble(16 * i, 800).putInt(16 * i + 8, 2);
        }
        ByteOp.MINLOC.reduce(Buffer.of(in, 1000, Datatype.DOUBLE_INT), Buffer.of(inOut, 1000, Datatype.DOUBLE_INT));
        assertThat(IntStream.range(0, 1000)).allMatch(i -> inOut.getInt(16 * i + 8) == (i <= 800 || i == 999 ? 1 : 2));
    }

    @Test
    void operandsKeepTheirSides() {
        short[] values = {3, 4};
        ShortOp.of((left, right) -> (short) (10 * left + right))
                .reduce(Buffer.of(new short[] {1, 2}), Buffer.of(values));
        ShortOp.NO_OP.reduce(Buffer.of(new short[2]), Buffer.of(values));
        ShortOp.REPLACE.reduce(Buffer.of(new short[] {7}), Buffer.of(values, 1, 1));
        assertThat(values).containsExactly(13, 7);
        assertThat(Reducer.of(IntOp.of((a, b) -> a), Datatype.INT).isCommutative())
                .isFalse();
        assertThat(Reducer.of(IntOp.commutative(Integer::sum), Datatype.INT).isCommutative())
                .isTrue();
    }

    @Test
    void anItemFunctionSeesWholeItemsInTheirLayout() {
        Datatype<int[]> ends = Datatype.INT.vector(2, 1, 2);
        Op<int[]> compose = Op.ofItems(
                (in, inOut, count, type) -> {
                    assertThat(type).isSameAs(ends);
                    for (int i = 0; i < 3 * count; i += 3) {
                        inOut[i + 2] = in[i] * inOut[i + 2] + in[i + 2];
                        inOut[i] *= in[i];
                    }
                },
                false);
        int[] left = IntStream.range(0, 30_000).map(i -> 2 + i % 3).toArray();
        int[] right = IntStream.range(0, 30_000).map(i -> 5 + i % 3).toArray();
        compose.reduce(Buffer.of(left, ends), Buffer.of(right, ends));
        assertThat(right)
                .isEqualTo(IntStream.range(0, 30_000)
                        .map(i -> new int[] {10, 6, 18}[i % 3])
                        .toArray());
    }

    @Test
    void aMisfitNamesTheOperatorAndTheType() {
        assertFails(
                ErrorClass.OP,
                "MAX on double[] does not apply to DOUBLE_COMPLEX",
                () -> Reducer.of(DoubleOp.MAX, Datatype.DOUBLE_COMPLEX));
        assertFails(
                ErrorClass.OP, "SUM on double[] does not apply to INT", () -> Reducer.of(DoubleOp.SUM, Datatype.INT));
        assertFails(ErrorClass.OP, "unknown operator 50", () -> Reducer.ofCodes(50, (byte) 0));
        assertFails(ErrorClass.COUNT, "2 x INT", () -> IntOp.SUM.reduce(Buffer.of(new int[2]), Buffer.of(new int[3])));
    }

    @Test
    void predefinedReductionsAllocateNothing() {
        Region<?> array = Region.of(Buffer.of(new double[8]));
        Region<?> direct = Region.of(Buffer.of(ByteBuffer.allocateDirect(64)));
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long allocated = 0;
        for (int round = 0; round < 2; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 20_000; i++) {
                Reducer.of(DoubleOp.SUM, Datatype.DOUBLE).combine(direct, 0, array, 0, array, 0, 64);
            }
            allocated = threads.getCurrentThreadAllocatedBytes() - before;
        }
        assertThat(allocated).isLessThan(20_000);
    }
}
