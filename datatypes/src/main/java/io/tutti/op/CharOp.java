package io.tutti.op;

import io.tutti.internal.data.UserOp;
import java.util.Objects;
import java.util.function.IntBinaryOperator;

/** Operators on {@code char} elements. {@link Operator} has the details. */
public enum CharOp implements Op<char[]> {
    /** The greater. */
    MAX,
    /** The lesser. */
    MIN,
    /** The sum. */
    SUM,
    /** The product. */
    PROD,
    /** Logical and. */
    LAND,
    /** Logical or. */
    LOR,
    /** Logical exclusive or. */
    LXOR,
    /** Bitwise and. */
    BAND,
    /** Bitwise or. */
    BOR,
    /** Bitwise exclusive or. */
    BXOR,
    /** The left operand. */
    REPLACE,
    /** The right operand. */
    NO_OP;

    private final Operator operator = Operator.valueOf(name());

    /** An associative function of two elements. */
    @FunctionalInterface
    public interface Function {
        /** Combines two elements, of which {@code left} comes from the lower ranks. */
        char apply(char left, char right);
    }

    /** Returns an operator that applies an associative function to each element, in rank order. */
    public static Op<char[]> of(Function function) {
        return new UserOp<>(char[].class, widen(function), false);
    }

    /** Returns an operator that applies an associative and commutative function to each element, in any order. */
    public static Op<char[]> commutative(Function function) {
        return new UserOp<>(char[].class, widen(function), true);
    }

    private static IntBinaryOperator widen(Function function) {
        Objects.requireNonNull(function, "function");
        return (a, b) -> function.apply((char) a, (char) b);
    }

    @Override
    public Operator operator() {
        return operator;
    }

    @Override
    public Class<?> arrayType() {
        return char[].class;
    }
}
