package io.tutti.internal.data;

import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.op.Operator;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Objects;
import org.agrona.UnsafeApi;

/**
 * Sums floats or doubles without rounding, so that the result does not depend on the order. Each value is encoded as a
 * fixed-point accumulator that spans the whole exponent range: three counters, then digits of 32 bits in longs. The
 * spare bits hold the carries of up to 2^31 - 1 values, which makes merging a plain sum of longs.
 */
public final class ExactSum {
    private static final ExactSum FLOATS = new ExactSum(Float.BYTES, 23, 0xff);
    private static final ExactSum DOUBLES = new ExactSum(Double.BYTES, 52, 0x7ff);

    // The counters. A NaN counts as both infinities.
    private static final int PLUS_INFINITIES = 0;
    private static final int MINUS_INFINITIES = 1;
    private static final int NOT_MINUS_ZEROS = 2;
    private static final int FIRST_DIGIT = 3;
    private static final long DIGIT_MASK = 0xffff_ffffL;

    private final int valueBytes;
    private final int fraction;
    private final long infinity;
    private final long sign;
    private final int words;
    private final Reducer reducer;

    private ExactSum(int valueBytes, int fraction, int maxExponent) {
        this.valueBytes = valueBytes;
        this.fraction = fraction;
        this.infinity = (long) maxExponent << fraction;
        this.sign = 1L << (valueBytes * Byte.SIZE - 1);
        this.words = FIRST_DIGIT + maxExponent / Integer.SIZE + 3;
        Kernel sum = Objects.requireNonNull(Kernels.predefined(Operator.SUM, Element.LONG));
        this.reducer = new ElementReducer(Reducer.EXACT_SUM, words * Long.BYTES, true, Primitive.LONG, sum);
    }

    /** Returns the sum for a type that consists of floats or of doubles, complex ones included. */
    public static ExactSum of(Datatype<?> type) {
        return switch (TypeMap.of(type).unit()) {
            case FLOAT, FLOAT_COMPLEX -> FLOATS;
            case DOUBLE, DOUBLE_COMPLEX -> DOUBLES;
            default -> throw new MpiException(ErrorClass.OP, "EXACT_SUM does not apply to " + type);
        };
    }

    /** Returns the reducer that merges accumulators. Its unit is one accumulator. */
    public Reducer reducer() {
        return reducer;
    }

    /** Returns the size of the accumulators for so many bytes of values. */
    public long encodedBytes(long bytes) {
        return Math.multiplyExact(bytes / valueBytes, reducer.unitBytes());
    }

    /** Overwrites the start of {@code accumulators} with one accumulator for each value. */
    public void encode(Region<?> values, Region<?> accumulators) {
        long[] accumulator = new long[words];
        for (long i = 0; i < values.bytes() / valueBytes; i++) {
            values.read(i * valueBytes, accumulator, Primitive.LONG.base, valueBytes);
            long bits = valueBytes == Double.BYTES
                    ? accumulator[0]
                    : UnsafeApi.getInt(accumulator, Primitive.LONG.base) & DIGIT_MASK;
            Arrays.fill(accumulator, 0);
            encode(bits, accumulator);
            accumulators.write(i * reducer.unitBytes(), accumulator, Primitive.LONG.base, reducer.unitBytes());
        }
    }

    /** Fills {@code values} with the first accumulators' sums, each rounded once, to nearest-even. */
    public void decode(Region<?> accumulators, Region<?> values) {
        long[] accumulator = new long[words];
        for (long i = 0; i < values.bytes() / valueBytes; i++) {
            accumulators.read(i * reducer.unitBytes(), accumulator, Primitive.LONG.base, reducer.unitBytes());
            accumulator[0] = decode(accumulator);
            if (valueBytes == Float.BYTES) {
                UnsafeApi.putInt(accumulator, Primitive.LONG.base, (int) accumulator[0]);
            }
            values.write(i * valueBytes, accumulator, Primitive.LONG.base, valueBytes);
        }
    }

    private void encode(long bits, long[] accumulator) {
        long magnitude = bits & ~sign;
        boolean negative = magnitude != bits;
        accumulator[NOT_MINUS_ZEROS] = bits == sign ? 0 : 1;
        if (magnitude >= infinity) {
            accumulator[PLUS_INFINITIES] = !negative || magnitude > infinity ? 1 : 0;
            accumulator[MINUS_INFINITIES] = negative || magnitude > infinity ? 1 : 0;
            return;
        }
        // The value is significand * 2^shift times the smallest subnormal.
        int shift = (int) Math.max(0, (magnitude >>> fraction) - 1);
        long significand = magnitude - ((long) shift << fraction);
        int digit = FIRST_DIGIT + shift / Integer.SIZE;
        long upper = significand >>> (Integer.SIZE - shift % Integer.SIZE);
        long signum = negative ? -1 : 1;
        accumulator[digit] = signum * ((significand << (shift % Integer.SIZE)) & DIGIT_MASK);
        accumulator[digit + 1] = signum * (upper & DIGIT_MASK);
        accumulator[digit + 2] = signum * (upper >>> Integer.SIZE);
    }

    private long decode(long[] accumulator) {
        if (accumulator[PLUS_INFINITIES] != 0) {
            return accumulator[MINUS_INFINITIES] != 0 ? infinity | 1L << (fraction - 1) : infinity;
        }
        if (accumulator[MINUS_INFINITIES] != 0) {
            return sign | infinity;
        }
        BigInteger sum = BigInteger.ZERO;
        for (int i = FIRST_DIGIT; i < words; i++) {
            if (accumulator[i] != 0) {
                sum = sum.add(BigInteger.valueOf(accumulator[i]).shiftLeft((i - FIRST_DIGIT) * Integer.SIZE));
            }
        }
        boolean negative = sum.signum() < 0 || accumulator[NOT_MINUS_ZEROS] == 0;
        return (negative ? sign : 0) | round(sum.abs());
    }

    private long round(BigInteger magnitude) {
        int shift = Math.max(0, magnitude.bitLength() - fraction - 1);
        if (shift >= infinity >>> fraction) {
            return infinity;
        }
        long significand = magnitude.shiftRight(shift).longValue();
        boolean up = shift > 0
                && magnitude.testBit(shift - 1)
                && ((significand & 1) != 0 || magnitude.getLowestSetBit() < shift - 1);
        long bits = ((long) shift << fraction) + significand + (up ? 1 : 0);
        return Long.compareUnsigned(bits, infinity) < 0 ? bits : infinity;
    }
}
