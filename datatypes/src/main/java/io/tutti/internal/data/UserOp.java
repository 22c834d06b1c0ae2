package io.tutti.internal.data;

import io.tutti.op.Op;
import io.tutti.op.Operator;
import java.util.Objects;

/**
 * An operator that the program supplied.
 *
 * @param function an {@link Op.ItemFunction}, or the JDK's binary operator on int, long or double
 */
public record UserOp<A>(Class<?> arrayType, Object function, boolean commutative) implements Op<A> {
    public UserOp {
        Objects.requireNonNull(function, "function");
    }

    @Override
    public Operator operator() {
        return Operator.USER;
    }

    @Override
    public boolean isCommutative() {
        return commutative;
    }

    @Override
    public String toString() {
        return "user operator";
    }
}
