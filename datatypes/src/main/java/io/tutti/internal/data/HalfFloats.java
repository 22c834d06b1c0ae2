package io.tutti.internal.data;

import io.tutti.op.HalfFloat;

/** Converts between regions of floats and regions of half their size that hold 16-bit floats. */
public final class HalfFloats {
    private static final int BATCH = Staging.BYTES / Float.BYTES;

    private HalfFloats() {}

    public static void narrow(Region<?> floats, Region<?> halves, HalfFloat format, HalfFloat.Rounding rounding) {
        convert(floats.bytes() / Float.BYTES, (first, count, wide, narrow) -> {
            floats.read(first * Float.BYTES, wide, Primitive.FLOAT.base, count * Float.BYTES);
            for (int i = 0; i < count; i++) {
                narrow[i] = format.fromFloat(wide[i], rounding);
            }
            halves.write(first * Short.BYTES, narrow, Primitive.SHORT.base, count * Short.BYTES);
        });
    }

    public static void widen(Region<?> halves, Region<?> floats, HalfFloat format) {
        convert(floats.bytes() / Float.BYTES, (first, count, wide, narrow) -> {
            halves.read(first * Short.BYTES, narrow, Primitive.SHORT.base, count * Short.BYTES);
            for (int i = 0; i < count; i++) {
                wide[i] = format.toFloat(narrow[i]);
            }
            floats.write(first * Float.BYTES, wide, Primitive.FLOAT.base, count * Float.BYTES);
        });
    }

    private interface Batch {
        void convert(long first, long count, float[] wide, short[] narrow);
    }

    private static void convert(long count, Batch batch) {
        Object[] wide = Staging.borrow(Primitive.FLOAT);
        Object[] narrow = Staging.borrow(Primitive.SHORT);
        for (long first = 0; first < count; first += BATCH) {
            batch.convert(first, Math.min(BATCH, count - first), (float[]) wide[0], (short[]) narrow[0]);
        }
        Staging.giveBack(Primitive.SHORT, narrow);
        Staging.giveBack(Primitive.FLOAT, wide);
    }
}
