package io.tutti;

import io.tutti.internal.api.Average;
import io.tutti.internal.api.ConvertingOperator;
import io.tutti.op.FloatOp;
import io.tutti.op.HalfFloat;
import io.tutti.op.Op;

/** Operators for floating-point numbers: exact, 16-bit and averaging. They serve every collective reduction. */
public final class Precision {
    private Precision() {}

    /**
     * Returns a sum of floats or doubles that is rounded once, at the end, so that its bits depend on no algorithm or
     * layout. On its way a double takes 552 bytes, and a float 104.
     */
    public static <A> Op<A> exactSum() {
        return new ConvertingOperator.Exact<>();
    }

    /**
     * Returns an operator whose floats travel in 16 bits. Each rank narrows its input with {@code rounding}; partial
     * results are rounded to nearest-even.
     */
    public static Op<float[]> half(FloatOp op, HalfFloat format, HalfFloat.Rounding rounding) {
        return new ConvertingOperator.Half(op, format, rounding);
    }

    /**
     * Returns an operator that adds with {@code sum}, and then divides by the number of ranks that were added, as
     * data-parallel training does with its gradients. The sum must not overflow.
     *
     * @param sum such as {@link FloatOp#SUM}, {@link #exactSum} or a {@link #half} sum
     */
    public static <A> Op<A> average(Op<A> sum) {
        return new Average<>(sum);
    }
}
