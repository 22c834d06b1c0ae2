package io.tutti.internal.data;

import io.tutti.buffer.Datatype;
import io.tutti.op.HalfFloat;
import org.jspecify.annotations.Nullable;

/** Divides the floating-point numbers of a region in place, which turns sums into averages. */
public final class Division {
    private interface Loop {
        void divide(Object array, int count, int divisor);
    }

    private static final Division FLOATS = new Division(Primitive.FLOAT, (array, count, divisor) -> {
        float[] values = (float[]) array;
        for (int i = 0; i < count; i++) {
            values[i] /= divisor;
        }
    });

    private static final Division DOUBLES = new Division(Primitive.DOUBLE, (array, count, divisor) -> {
        double[] values = (double[]) array;
        for (int i = 0; i < count; i++) {
            values[i] /= divisor;
        }
    });

    private static final Division FLOAT16S = ofHalves(HalfFloat.FLOAT16);
    private static final Division BFLOAT16S = ofHalves(HalfFloat.BFLOAT16);

    private final Primitive primitive;
    private final Loop loop;

    private Division(Primitive primitive, Loop loop) {
        this.primitive = primitive;
        this.loop = loop;
    }

    private static Division ofHalves(HalfFloat format) {
        return new Division(Primitive.SHORT, (array, count, divisor) -> {
            short[] values = (short[]) array;
            for (int i = 0; i < count; i++) {
                values[i] = format.fromFloat(format.toFloat(values[i]) / divisor);
            }
        });
    }

    /** Returns null unless the type consists of floating-point numbers of one kind, complex ones included. */
    public static @Nullable Division of(Datatype<?> type) {
        return switch (TypeMap.of(type).unit()) {
            case FLOAT, FLOAT_COMPLEX -> FLOATS;
            case DOUBLE, DOUBLE_COMPLEX -> DOUBLES;
            case FLOAT16 -> FLOAT16S;
            case BFLOAT16 -> BFLOAT16S;
            default -> null;
        };
    }

    /** Divides the numbers in the first so many packed bytes. */
    public void divide(Region<?> values, long bytes, int divisor) {
        Object[] stage = Staging.borrow(primitive);
        for (long done = 0; done < bytes; done += Staging.BYTES) {
            int step = (int) Math.min(Staging.BYTES, bytes - done);
            values.read(done, stage[0], primitive.base, step);
            loop.divide(stage[0], step >> primitive.shift, divisor);
            values.write(done, stage[0], primitive.base, step);
        }
        Staging.giveBack(primitive, stage);
    }
}
