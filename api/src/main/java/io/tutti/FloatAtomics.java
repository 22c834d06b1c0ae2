package io.tutti;

import io.tutti.internal.rma.AtomicType;
import io.tutti.op.Operator;

/** {@link Atomics} on {@code float} values. Each returns the old value. */
public final class FloatAtomics extends Atomics<FloatAtomics> {
    FloatAtomics(Access access) {
        super(access);
    }

    /** Reads the value. */
    public float get(int rank, long displacement) {
        return update("get", rank, displacement, Operator.NO_OP, 0);
    }

    /** Adds to the value. */
    public float add(int rank, long displacement, float operand) {
        return update("add", rank, displacement, Operator.SUM, operand);
    }

    /** Keeps the greater. NaN propagates, and 0.0 is above -0.0. */
    public float max(int rank, long displacement, float operand) {
        return update("max", rank, displacement, Operator.MAX, operand);
    }

    /** Keeps the lesser, by the rules of {@link #max}. */
    public float min(int rank, long displacement, float operand) {
        return update("min", rank, displacement, Operator.MIN, operand);
    }

    /** Replaces the value. */
    public float exchange(int rank, long displacement, float operand) {
        return update("exchange", rank, displacement, Operator.REPLACE, operand);
    }

    /** Replaces the value if it has the bits of {@code expected}. */
    public float compareAndSwap(int rank, long displacement, float expected, float value) {
        return Float.intBitsToFloat((int) swap(
                "compareAndSwap",
                rank,
                displacement,
                AtomicType.FLOAT,
                Float.floatToRawIntBits(expected),
                Float.floatToRawIntBits(value)));
    }

    private float update(String call, int rank, long displacement, Operator operator, float operand) {
        return Float.intBitsToFloat(
                (int) apply(call, rank, displacement, AtomicType.FLOAT, operator, Float.floatToRawIntBits(operand)));
    }

    @Override
    FloatAtomics of(Access access) {
        return new FloatAtomics(access);
    }
}
