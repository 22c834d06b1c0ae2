package io.tutti.op;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.internal.data.Reducer;
import io.tutti.internal.data.Region;
import io.tutti.internal.data.UserOp;

/**
 * An associative operator for reductions. {@link DoubleOp}, {@link IntOp} and their siblings hold the predefined ones
 * and make operators of lambdas. Programs do not implement this interface.
 *
 * @param <A> the type of array that it works on, such as {@code double[]}
 */
public interface Op<A> {
    /**
     * Combines whole items, of a derived type for instance.
     *
     * @param <A> the type of array that holds them
     */
    @FunctionalInterface
    interface ItemFunction<A> {
        /**
         * Sets each of the first {@code count} items of {@code inOut} to {@code in op inOut}; {@code in} comes from the
         * lower ranks. Both arrays are temporary and are laid out by {@code type}, with the origin of the first item at
         * index 0 (or its first element, if that lies below the origin). A large buffer takes several calls.
         */
        void apply(A in, A inOut, int count, Datatype<A> type);
    }

    /** Returns an operator on whole items. Unless it is commutative, it is applied in rank order. */
    static <A> Op<A> ofItems(ItemFunction<A> function, boolean commutative) {
        return new UserOp<>(Object.class, function, commutative);
    }

    /** Returns what this computes. */
    Operator operator();

    /** Returns the class of {@code A}, or {@code Object} if that is not known. */
    Class<?> arrayType();

    /** Returns whether the operands may change places. */
    default boolean isCommutative() {
        return operator() != Operator.REPLACE && operator() != Operator.NO_OP;
    }

    /** Sets {@code inOut} to {@code in op inOut} within this process, as {@code MPI_Reduce_local} does. */
    default void reduce(Buffer<A> in, Buffer<A> inOut) {
        Reducer.reduceLocal(this, Region.of(in), Region.of(inOut));
    }
}
