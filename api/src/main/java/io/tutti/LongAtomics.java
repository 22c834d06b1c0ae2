package io.tutti;

import io.tutti.internal.rma.AtomicType;
import io.tutti.op.Operator;

/** {@link Atomics} on {@code long} values. Each returns the old value. */
public final class LongAtomics extends Atomics<LongAtomics> {
    LongAtomics(Access access) {
        super(access);
    }

    /** Reads the value. */
    public long get(int rank, long displacement) {
        return update("get", rank, displacement, Operator.NO_OP, 0);
    }

    /** Adds to the value, wrapping around. */
    public long add(int rank, long displacement, long operand) {
        return update("add", rank, displacement, Operator.SUM, operand);
    }

    /** Keeps the bits that the operand has too. */
    public long and(int rank, long displacement, long operand) {
        return update("and", rank, displacement, Operator.BAND, operand);
    }

    /** Sets the operand's bits. */
    public long or(int rank, long displacement, long operand) {
        return update("or", rank, displacement, Operator.BOR, operand);
    }

    /** Flips the operand's bits. */
    public long xor(int rank, long displacement, long operand) {
        return update("xor", rank, displacement, Operator.BXOR, operand);
    }

    /** Keeps the greater. */
    public long max(int rank, long displacement, long operand) {
        return update("max", rank, displacement, Operator.MAX, operand);
    }

    /** Keeps the lesser. */
    public long min(int rank, long displacement, long operand) {
        return update("min", rank, displacement, Operator.MIN, operand);
    }

    /** Keeps the greater, compared as unsigned. */
    public long unsignedMax(int rank, long displacement, long operand) {
        return update("unsignedMax", rank, displacement, Operator.UNSIGNED_MAX, operand);
    }

    /** Keeps the lesser, compared as unsigned. */
    public long unsignedMin(int rank, long displacement, long operand) {
        return update("unsignedMin", rank, displacement, Operator.UNSIGNED_MIN, operand);
    }

    /** Replaces the value. */
    public long exchange(int rank, long displacement, long operand) {
        return update("exchange", rank, displacement, Operator.REPLACE, operand);
    }

    /** Adds 1. */
    public long increment(int rank, long displacement) {
        return update("increment", rank, displacement, Operator.SUM, 1);
    }

    /** Sets the value to 1 if it is 0. So the caller has set it if this returns 0. */
    public long testAndSet(int rank, long displacement) {
        return swap("testAndSet", rank, displacement, AtomicType.LONG, 0, 1);
    }

    /** Replaces the value if it equals {@code expected}. */
    public long compareAndSwap(int rank, long displacement, long expected, long value) {
        return swap("compareAndSwap", rank, displacement, AtomicType.LONG, expected, value);
    }

    private long update(String call, int rank, long displacement, Operator operator, long operand) {
        return apply(call, rank, displacement, AtomicType.LONG, operator, operand);
    }

    @Override
    LongAtomics of(Access access) {
        return new LongAtomics(access);
    }
}
