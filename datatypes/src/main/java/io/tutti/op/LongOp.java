package io.tutti.op;

import io.tutti.internal.data.UserOp;
import java.util.function.LongBinaryOperator;

/** Operators on {@code long} elements. {@link Operator} defines each. */
public enum LongOp implements Op<long[]> {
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
    public static Op<long[]> of(LongBinaryOperator function) {
        return new UserOp<>(long[].class, function, false);
    }

    /** Returns an operator that applies an associative and commutative function to each element, in any order. */
    public static Op<long[]> commutative(LongBinaryOperator function) {
        return new UserOp<>(long[].class, function, true);
    }

    @Override
    public Operator operator() {
        return operator;
    }

    @Override
    public Class<?> arrayType() {
        return long[].class;
    }
}
