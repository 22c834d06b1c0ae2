package io.tutti.op;

import io.tutti.internal.data.UserOp;
import java.util.function.IntBinaryOperator;

/** Operators on {@code int} elements. {@link Operator} has the details. */
public enum IntOp implements Op<int[]> {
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
    /** The greater, compared as unsigned. */
    UNSIGNED_MAX,
    /** The lesser, compared as unsigned. */
    UNSIGNED_MIN,
    /** The value-index pair with the greater value. */
    MAXLOC,
    /** The value-index pair with the lesser value. */
    MINLOC,
    /** The left operand. */
    REPLACE,
    /** The right operand. */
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
