package io.tutti.internal.data;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.buffer.Buffer;
import io.tutti.op.HalfFloat;
import io.tutti.op.HalfFloat.Rounding;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class NumbersTest {
    private static double sumDoubles(double... values) {
        double[] result = new double[1];
        sum(
                Arrays.stream(values)
                        .<Buffer<?>>mapToObj(value -> Buffer.of(new double[] {value}))
                        .toList(),
                Buffer.of(result));
        return result[0];
    }

    private static void sum(List<Buffer<?>> addends, Buffer<?> result) {
        ExactSum exact = ExactSum.of(result.datatype());
        long bytes = exact.encodedBytes(result.bytes());
        Region<?> total = Region.allocate(bytes);
        Region<?> one = Region.allocate(bytes);
        for (Buffer<?> addend : addends) {
            exact.encode(Region.of(addend), one);
            exact.reducer().combine(one, 0, total, 0, total, 0, bytes);
        }
        exact.decode(total, Region.of(result));
    }

    @Property(seed = "6", tries = 400)
    void theExactSumIsCorrectlyRounded(@ForAll long seed) {
        Random random = new Random(seed);
        int spread = random.nextInt(1, 120);
        int scale = random.nextInt(-1130, 1024);
        double[] doubles = random.doubles(random.nextInt(1, 20), -1, 1)
                .map(x -> Math.scalb(x, scale - random.nextInt(spread)))
                .toArray();
        assertThat(sumDoubles(doubles)).isEqualTo(Double.parseDouble(decimalSum(doubles)));
        double[] floats = random.doubles(9, -1, 1)
                .map(x -> (float) Math.scalb(x, scale / 8 - random.nextInt(spread) / 3))
                .toArray();
        float[] result = new float[1];
        sum(
                Arrays.stream(floats)
                        .<Buffer<?>>mapToObj(value -> Buffer.of(new float[] {(float) value}))
                        .toList(),
                Buffer.of(result));
        assertThat(result[0]).isEqualTo(Float.parseFloat(decimalSum(floats)));
    }

    private static String decimalSum(double[] values) {
        return Arrays.stream(values)
                .mapToObj(BigDecimal::new)
                .reduce(BigDecimal::add)
                .orElseThrow()
                .toString();
    }

    @Test
    void theExactSumKeepsTheEdgesOfTheFormat() {
        double max = Double.MAX_VALUE;
        double infinity = Double.POSITIVE_INFINITY;
        assertThat(List.of(
                        sumDoubles(max, max, -max),
                        sumDoubles(max, max),
                        sumDoubles(-max, -max, -max, -max, -max),
                        sumDoubles(max, 1, -max),
                        sumDoubles(1, 0x1p-53),
                        sumDoubles(1, 0x1p-53, Double.MIN_VALUE),
                        sumDoubles(-0.0, -0.0),
                        sumDoubles(-1, 1),
                        sumDoubles(-infinity, 1),
                        sumDoubles(infinity, -infinity),
                        sumDoubles(1, Double.NaN)))
                .containsExactly(
                        max,
                        infinity,
                        -infinity,
                        1.0,
                        1.0,
                        Math.nextUp(1.0),
                        -0.0,
                        0.0,
                        -infinity,
                        Double.NaN,
                        Double.NaN);
    }

    @Test
    void everyHalfRoundsRightOnBothSidesOfEveryMidpoint() {
        for (HalfFloat format : HalfFloat.values()) {
            int infinity = format.fromFloat(Float.POSITIVE_INFINITY);
            for (short bits = 0; bits < infinity; bits++) {
                float value = format.toFloat(bits);
                float gap = bits + 1 < infinity
                        ? format.toFloat((short) (bits + 1)) - value
                        : value - format.toFloat((short) (bits - 1));
                float midpoint = value + gap / 2;
                int[] actual = {
                    format.fromFloat(value),
                    format.fromFloat(-value) ^ Short.MIN_VALUE,
                    format.fromFloat(Math.nextDown(midpoint)),
                    format.fromFloat(midpoint),
                    format.fromFloat(Math.nextUp(midpoint)),
                    format.fromFloat(Math.nextDown(value + gap), Rounding.TOWARD_ZERO)
                };
                assertThat(actual).isEqualTo(new int[] {bits, bits, bits, bits + bits % 2, bits + 1, bits});
            }
            assertThat(format.toFloat(format.fromFloat(Float.intBitsToFloat(0x7f800001))))
                    .isNaN();
            assertThat((int) format.fromFloat(Float.MAX_VALUE, Rounding.TOWARD_ZERO))
                    .isEqualTo(infinity - 1);
        }
        assertThat(HalfFloat.FLOAT16.toFloat((short) 1)).isEqualTo(0x1p-24f);
        assertThat(HalfFloat.FLOAT16.toFloat((short) 0x7bff)).isEqualTo(65504f);
        assertThat(HalfFloat.BFLOAT16.toFloat((short) 0x3fc0)).isEqualTo(1.5f);
    }

    @Test
    void regionsConvertInBatches() {
        float[] floats = new float[5000];
        IntStream.range(0, floats.length).forEach(i -> floats[i] = i % 1000 + 0.9999f);
        Region<?> halves = Region.allocate(2L * floats.length);
        HalfFloats.narrow(Region.of(Buffer.of(floats)), halves, HalfFloat.FLOAT16, Rounding.NEAREST_EVEN);
        HalfFloats.widen(halves, Region.of(Buffer.of(floats)), HalfFloat.FLOAT16);
        assertThat(IntStream.range(0, floats.length)).allMatch(i -> floats[i] == i % 1000 + 1);
    }
}
