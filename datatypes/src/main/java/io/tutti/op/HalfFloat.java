package io.tutti.op;

import io.tutti.buffer.Datatype;

/** The 16-bit floating-point formats, whose bits live in a {@code short}. */
public enum HalfFloat {
    /** IEEE 754 binary16: 5 bits of exponent and 10 of fraction. */
    FLOAT16(10, 15),
    /** The upper half of a float: 8 bits of exponent and 7 of fraction. */
    BFLOAT16(7, 127);

    /** What becomes of a float that lies between two 16-bit numbers. */
    public enum Rounding {
        /** The nearer one, or the even one in a tie. Too large a number becomes infinite. */
        NEAREST_EVEN,
        /** The one nearer to zero. A finite number stays finite. */
        TOWARD_ZERO
    }

    private static final int FLOAT_FRACTION = 23;
    private static final int FLOAT_BIAS = 127;
    private static final int FLOAT_INFINITY = 0x7f800000;
    private static final int SIGN = 0x8000;

    private final int fraction;
    private final int infinity;
    private final int biasGap;
    private final float scale;

    HalfFloat(int fraction, int bias) {
        this.fraction = fraction;
        this.infinity = (2 * bias + 1) << fraction;
        this.biasGap = FLOAT_BIAS - bias;
        this.scale = Math.scalb(1f, biasGap);
    }

    /** Returns the datatype of such numbers. */
    public Datatype<short[]> datatype() {
        return this == FLOAT16 ? Datatype.FLOAT16 : Datatype.BFLOAT16;
    }

    /** Widens a number, which is exact. */
    public float toFloat(short bits) {
        int magnitude = bits & (SIGN - 1);
        int widened = (bits & SIGN) << 16 | magnitude << (FLOAT_FRACTION - fraction);
        return magnitude >= infinity
                ? Float.intBitsToFloat(widened | FLOAT_INFINITY)
                : Float.intBitsToFloat(widened) * scale;
    }

    /** Narrows a number to the nearest, or the even one in a tie. */
    public short fromFloat(float value) {
        return fromFloat(value, Rounding.NEAREST_EVEN);
    }

    /** Narrows a number. Infinities, NaN and the sign of zero are kept. */
    public short fromFloat(float value, Rounding rounding) {
        int bits = Float.floatToRawIntBits(value);
        int sign = (bits >>> 16) & SIGN;
        int magnitude = bits & Integer.MAX_VALUE;
        if (magnitude >= FLOAT_INFINITY) {
            return (short) (sign | infinity | (magnitude > FLOAT_INFINITY ? 1 << (fraction - 1) : 0));
        }
        int floatExponent = Math.max(1, magnitude >>> FLOAT_FRACTION);
        int significand = magnitude - ((floatExponent - 1) << FLOAT_FRACTION);
        int exponent = floatExponent - biasGap;
        // A subnormal result drops more bits. A carry out of the significand rightly raises the exponent.
        int dropped = Math.min(30, FLOAT_FRACTION - fraction + Math.max(0, 1 - exponent));
        boolean nearest = rounding == Rounding.NEAREST_EVEN;
        int nudge = nearest ? (1 << (dropped - 1)) - 1 + ((significand >>> dropped) & 1) : 0;
        int result = (Math.max(0, exponent - 1) << fraction) + ((significand + nudge) >>> dropped);
        return (short) (sign | Math.min(result, nearest ? infinity : infinity - 1));
    }
}
