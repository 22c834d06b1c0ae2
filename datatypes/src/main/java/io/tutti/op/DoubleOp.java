package io.tutti.op;

import io.tutti.internal.data.UserOp;
import java.util.function.DoubleBinaryOperator;

/** Operators on {@code double} elements. {@link Operator} defines each. */
public enum DoubleOp implements Op<double[]> {
    MAX,
    MIN,
    SUM,
    PROD,
    MAX_NUMBER,
    MIN_NUMBER,
    MAXLOC,
    MINLOC,
    REPLACE,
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
