package io.tutti.internal.data;

import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;

/**
 * Applies a function of two elements along arrays. {@link Kernels} loads a copy of this class for each predefined
 * kernel, so it must stay free of lambdas and nested classes.
 */
final class Loops implements Kernel {
    /** The JDK's binary operator on double (also for float), on long, or on int (also for everything narrower). */
    private final Object function;

    Loops(Object function) {
        this.function = function;
    }

    @Override
    public void apply(Object left, Object right, Object out, int from, int to) {
        if (out instanceof double[] o) {
            loop((double[]) left, (double[]) right, o, from, to, (DoubleBinaryOperator) function);
        } else if (out instanceof float[] o) {
            loop((float[]) left, (float[]) right, o, from, to, (DoubleBinaryOperator) function);
        } else if (out instanceof long[] o) {
            loop((long[]) left, (long[]) right, o, from, to, (LongBinaryOperator) function);
        } else if (out instanceof int[] o) {
            loop((int[]) left, (int[]) right, o, from, to, (IntBinaryOperator) function);
        } else if (out instanceof short[] o) {
            loop((short[]) left, (short[]) right, o, from, to, (IntBinaryOperator) function);
        } else if (out instanceof char[] o) {
            loop((char[]) left, (char[]) right, o, from, to, (IntBinaryOperator) function);
        } else if (out instanceof byte[] o) {
            loop((byte[]) left, (byte[]) right, o, from, to, (IntBinaryOperator) function);
        } else {
            loop((boolean[]) left, (boolean[]) right, (boolean[]) out, from, to, (IntBinaryOperator) function);
        }
    }

    private static void loop(double[] l, double[] r, double[] out, int from, int to, DoubleBinaryOperator f) {
        for (int i = from; i < to; i++) {
            out[i] = f.applyAsDouble(l[i], r[i]);
        }
    }

    private static void loop(float[] l, float[] r, float[] out, int from, int to, DoubleBinaryOperator f) {
        for (int i = from; i < to; i++) {
            out[i] = (float) f.applyAsDouble(l[i], r[i]);
        }
    }

    private static void loop(long[] l, long[] r, long[] out, int from, int to, LongBinaryOperator f) {
        for (int i = from; i < to; i++) {
            out[i] = f.applyAsLong(l[i], r[i]);
        }
    }

    private static void loop(int[] l, int[] r, int[] out, int from, int to, IntBinaryOperator f) {
        for (int i = from; i < to; i++) {
            out[i] = f.applyAsInt(l[i], r[i]);
        }
    }

    private static void loop(short[] l, short[] r, short[] out, int from, int to, IntBinaryOperator f) {
        for (int i = from; i < to; i++) {
            out[i] = (short) f.applyAsInt(l[i], r[i]);
        }
    }

    private static void loop(char[] l, char[] r, char[] out, int from, int to, IntBinaryOperator f) {
        for (int i = from; i < to; i++) {
            out[i] = (char) f.applyAsInt(l[i], r[i]);
        }
    }

    private static void loop(byte[] l, byte[] r, byte[] out, int from, int to, IntBinaryOperator f) {
        for (int i = from; i < to; i++) {
            out[i] = (byte) f.applyAsInt(l[i], r[i]);
        }
    }

    private static void loop(boolean[] l, boolean[] r, boolean[] out, int from, int to, IntBinaryOperator f) {
        for (int i = from; i < to; i++) {
            out[i] = f.applyAsInt(l[i] ? 1 : 0, r[i] ? 1 : 0) != 0;
        }
    }
}
