package io.tutti;

import io.tutti.internal.rma.AtomicType;
import io.tutti.op.Operator;

/** {@link Atomics} on {@code int} values. Each returns the old value. */
public final class IntAtomics extends Atomics<IntAtomics> {
    IntAtomics(Access access) {
        super(access);
    }

    /** Reads the value. */
    public int get(int rank, long displacement) {
        return update("get", rank, displacement, Operator.NO_OP, 0);
    }

    /** Adds to the value, wrapping around. */
    public int add(int rank, long displacement, int operand) {
        return update("add", rank, displacement, Operator.SUM, operand);
    }

    /** Keeps the bits that the operand has too. */
    public int and(int rank, long displacement, int operand) {
        return update("and", rank, displacement, Operator.BAND, operand);
    }

    /** Sets the operand's bits. */
    public int or(int rank, long displacement, int operand) {
        return update("or", rank, displacement, Operator.BOR, operand);
    }

    /** Flips the operand's bits. */
    public int xor(int rank, long displacement, int operand) {
        return update("xor", rank, displacement, Operator.BXOR, operand);
    }

    /** Keeps the greater. */
    public int max(int rank, long displacement, int operand) {
        return update("max", rank, displacement, Operator.MAX, operand);
    }

    /** Keeps the lesser. */
    public int min(int rank, long displacement, int operand) {
        return update("min", rank, displacement, Operator.MIN, operand);
    }

    /** Keeps the greater, compared as unsigned. */
    public int unsignedMax(int rank, long displacement, int operand) {
        return update("unsignedMax", rank, displacement, Operator.UNSIGNED_MAX, operand);
    }

    /** Keeps the lesser, compared as unsigned. */
    public int unsignedMin(int rank, long displacement, int operand) {
        return update("unsignedMin", rank, displacement, Operator.UNSIGNED_MIN, operand);
    }

    /** Replaces the value. */
    public int exchange(int rank, long displacement, int operand) {
        return update("exchange", rank, displacement, Operator.REPLACE, operand);
    }

    /** Adds 1. */
    public int increment(int rank, long displacement) {
        return update("increment", rank, displacement, Operator.SUM, 1);
    }

    /** Sets the value to 1 if it is 0. So the caller has set it if this returns 0. */
    public int testAndSet(int rank, long displacement) {
        return (int) swap("testAndSet", rank, displacement, AtomicType.INT, 0, 1);
    }

    /** Replaces the value if it equals {@code expected}. */
    public int compareAndSwap(int rank, long displacement, int expected, int value) {
        return (int) swap("compareAndSwap", rank, displacement, AtomicType.INT, expected, value);
    }

    private int update(String call, int rank, long displacement, Operator operator, int operand) {
        return (int) apply(call, rank, displacement, AtomicType.INT, operator, operand);
    }

    @Override
    IntAtomics of(Access access) {
        return new IntAtomics(access);
    }
}
