package io.tutti.op;

import io.tutti.internal.data.UserOp;
import java.util.Objects;
import java.util.function.DoubleBinaryOperator;

/** Operators on {@code float} elements. {@link Operator} has the details. */
public enum FloatOp implements Op<float[]> {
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

    /** An associative function of two elements. */
    @FunctionalInterface
    public interface Function {
        /** Combines two elements, of which {@code left} comes from the lower ranks. */
        float apply(float left, float right);
    }

    /** Returns an operator that applies an associative function to each element, in rank order. */
    public static Op<float[]> of(Function function) {
        return new UserOp<>(float[].class, widen(function), false);
    }

    /** Returns an operator that applies an associative and commutative function to each element, in any order. */
    public static Op<float[]> commutative(Function function) {
        return new UserOp<>(float[].class, widen(function), true);
    }

    private static DoubleBinaryOperator widen(Function function) {
        Objects.requireNonNull(function, "function");
        return (a, b) -> function.apply((float) a, (float) b);
    }

    @Override
    public Operator operator() {
        return operator;
    }

    @Override
    public Class<?> arrayType() {
        return float[].class;
    }
}
