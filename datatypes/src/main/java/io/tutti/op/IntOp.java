package io.tutti.op;

import io.tutti.internal.data.UserOp;
import java.util.function.IntBinaryOperator;

/** Operators on {@code int} elements. {@link Operator} defines each. */
public enum IntOp implements Op<int[]> {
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
    MAXLOC,
    MINLOC,
    REPLACE,
    NO_OP;

    private final Operator operator = Operator.valueOf(name());

    /** Returns an operator that applies an associative function to each element, in rank order. */
    public static Op<int[]> of(IntBinaryOperator function) {
        return new UserOp<>(int[].class, function, false);
    }

    /** Returns an operator that applies an associative and commutative function to each element, in any order. */
    public static Op<int[]> commutative(IntBinaryOperator function) {
        return new UserOp<>(int[].class, function, true);
    }

    @Override
    public Operator operator() {
        return operator;
    }

    @Override
    public Class<?> arrayType() {
        return int[].class;
    }
}
