package io.tutti;

import io.tutti.internal.rma.AtomicType;
import io.tutti.op.Operator;

/** {@link Atomics} on {@code double} values. Each returns the old value. */
public final class DoubleAtomics extends Atomics<DoubleAtomics> {
    DoubleAtomics(Access access) {
        super(access);
    }

    /** Reads the value. */
    public double get(int rank, long displacement) {
        return update("get", rank, displacement, Operator.NO_OP, 0);
    }

    /** Adds to the value. */
    public double add(int rank, long displacement, double operand) {
        return update("add", rank, displacement, Operator.SUM, operand);
    }

    /** Keeps the greater. NaN propagates, and 0.0 is above -0.0. */
    public double max(int rank, long displacement, double operand) {
        return update("max", rank, displacement, Operator.MAX, operand);
    }

    /** Keeps the lesser, by the rules of {@link #max}. */
    public double min(int rank, long displacement, double operand) {
        return update("min", rank, displacement, Operator.MIN, operand);
    }

    /** Replaces the value. */
    public double exchange(int rank, long displacement, double operand) {
        return update("exchange", rank, displacement, Operator.REPLACE, operand);
    }

    /** Replaces the value if it has the bits of {@code expected}. */
    public double compareAndSwap(int rank, long displacement, double expected, double value) {
        return Double.longBitsToDouble(swap(
                "compareAndSwap",
                rank,
                displacement,
                AtomicType.DOUBLE,
                Double.doubleToRawLongBits(expected),
                Double.doubleToRawLongBits(value)));
    }

    private double update(String call, int rank, long displacement, Operator operator, double operand) {
        return Double.longBitsToDouble(
                apply(call, rank, displacement, AtomicType.DOUBLE, operator, Double.doubleToRawLongBits(operand)));
    }

    @Override
    DoubleAtomics of(Access access) {
        return new DoubleAtomics(access);
    }
}
