package io.tutti.op;

import io.tutti.internal.data.UserOp;
import java.util.Objects;
import java.util.function.IntBinaryOperator;

/** Operators on {@code boolean} elements. {@link Operator} has the details. */
public enum BooleanOp implements Op<boolean[]> {
    /** Logical and. */
    LAND,
    /** Logical or. */
    LOR,
    /** Logical exclusive or. */
    LXOR,
    /** The left operand. */
    REPLACE,
    /** The right operand. */
    NO_OP;

    private final Operator operator = Operator.valueOf(name());

    /** An associative function of two elements. */
    @FunctionalInterface
    public interface Function {
        /** Combines two elements, of which {@code left} comes from the lower ranks. */
        boolean apply(boolean left, boolean right);
    }

    /** Returns an operator that applies an associative function to each element, in rank order. */
    public static Op<boolean[]> of(Function function) {
        return new UserOp<>(boolean[].class, widen(function), false);
    }

    /** Returns an operator that applies an associative and commutative function to each element, in any order. */
    public static Op<boolean[]> commutative(Function function) {
        return new UserOp<>(boolean[].class, widen(function), true);
    }

    private static IntBinaryOperator widen(Function function) {
        Objects.requireNonNull(function, "function");
        return (a, b) -> function.apply(a != 0, b != 0) ? 1 : 0;
    }

    @Override
    public Operator operator() {
        return operator;
    }

    @Override
    public Class<?> arrayType() {
        return boolean[].class;
    }
}
