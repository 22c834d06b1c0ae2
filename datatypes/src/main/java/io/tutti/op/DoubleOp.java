package io.tutti.op;

import io.tutti.internal.data.UserOp;
import java.util.function.DoubleBinaryOperator;

/** Operators on {@code double} elements. {@link Operator} has the details. */
public enum DoubleOp implements Op<double[]> {
    /** The greater. */
    MAX,
    /** The lesser. */
    MIN,
    /** The sum. */
    SUM,
    /** The product. */
    PROD,
    /** The greater, ignoring NaN. */
    MAX_NUMBER,
    /** The lesser, ignoring NaN. */
    MIN_NUMBER,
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
    public static Op<double[]> of(DoubleBinaryOperator function) {
        return new UserOp<>(double[].class, function, false);
    }

    /** Returns an operator that applies an associative and commutative function to each element, in any order. */
    public static Op<double[]> commutative(DoubleBinaryOperator function) {
        return new UserOp<>(double[].class, function, true);
    }

    @Override
    public Operator operator() {
        return operator;
    }

    @Override
    public Class<?> arrayType() {
        return double[].class;
    }
}
