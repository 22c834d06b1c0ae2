package io.tutti.op;

import io.tutti.internal.data.UserOp;
import java.util.Objects;
import java.util.function.IntBinaryOperator;

/** Operators on {@code short} elements, float16 and bfloat16. {@link Operator} defines each. */
public enum ShortOp implements Op<short[]> {
    MAX,
    MIN,
    SUM,
    PROD,
    LAND,
    LOR,
    LXOR,
    BAND,
    BOR,
    BXOR,
    UNSIGNED_MAX,
    UNSIGNED_MIN,
    MAX_NUMBER,
    MIN_NUMBER,
    MAXLOC,
    MINLOC,
    REPLACE,
    NO_OP;

    private final Operator operator = Operator.valueOf(name());

    /** An associative function of two elements. */
    @FunctionalInterface
    public interface Function {
        /** Combines two elements, of which {@code left} comes from the lower ranks. */
        short apply(short left, short right);
    }

    /** Returns an operator that applies an associative function to each element, in rank order. */
    public static Op<short[]> of(Function function) {
        return new UserOp<>(short[].class, widen(function), false);
    }

    /** Returns an operator that applies an associative and commutative function to each element, in any order. */
    public static Op<short[]> commutative(Function function) {
        return new UserOp<>(short[].class, widen(function), true);
    }

    private static IntBinaryOperator widen(Function function) {
        Objects.requireNonNull(function, "function");
        return (a, b) -> function.apply((short) a, (short) b);
    }

    @Override
    public Operator operator() {
        return operator;
    }

    @Override
    public Class<?> arrayType() {
        return short[].class;
    }
}
