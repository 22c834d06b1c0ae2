package io.tutti.op;

import io.tutti.internal.data.UserOp;
import java.util.Objects;
import java.util.function.IntBinaryOperator;

/**
 * Operators on {@code byte} elements, and on the value-index pairs that live in bytes. See {@link Operator}.
 */
public enum ByteOp implements Op<byte[]> {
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

    /** An associative function of two elements. */
    @FunctionalInterface
    public interface Function {
        /** Combines two elements, of which {@code left} comes from the lower ranks. */
        byte apply(byte left, byte right);
    }

    /** Returns an operator that applies an associative function to each element, in rank order. */
    public static Op<byte[]> of(Function function) {
        return new UserOp<>(byte[].class, widen(function), false);
    }

    /** Returns an operator that applies an associative and commutative function to each element, in any order. */
    public static Op<byte[]> commutative(Function function) {
        return new UserOp<>(byte[].class, widen(function), true);
    }

    private static IntBinaryOperator widen(Function function) {
        Objects.requireNonNull(function, "function");
        return (a, b) -> function.apply((byte) a, (byte) b);
    }

    @Override
    public Operator operator() {
        return operator;
    }

    @Override
    public Class<?> arrayType() {
        return byte[].class;
    }
}
