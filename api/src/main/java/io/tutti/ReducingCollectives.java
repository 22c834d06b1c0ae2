package io.tutti;

import io.tutti.buffer.Buffer;
import io.tutti.error.MpiException;
import io.tutti.internal.api.CommunicatorState;
import io.tutti.internal.api.ConvertingOperator;
import io.tutti.op.Op;
import org.jspecify.annotations.Nullable;

/**
 * The blocking collectives that combine data, element by element. The result may be the input itself. An operator that
 * is not commutative is applied in rank order. {@link Precision} has exact, 16-bit and averaging operators.
 */
public abstract sealed class ReducingCollectives extends ExchangeCollectives permits ScalarCollectives {

    ReducingCollectives(CommunicatorState context) {
        super(context);
    }

    /** Combines the inputs of all ranks into the root's result. Other ranks ignore {@code result}. */
    public final <A> void reduce(@Nullable Buffer<A> input, @Nullable Buffer<A> result, Op<A> op, int root) {
        try {
            calls.run(calls.reductions.reduce(calls.blocking(), input, result, op, root));
        } catch (MpiException e) {
            throw context.report("reduce", e);
        }
    }

    /** Combines the inputs of all ranks into the result of each. All get the same bits. */
    public final <A> void allreduce(Buffer<A> input, Buffer<A> result, Op<A> op) {
        try {
            calls.run(calls.reductions.allreduce(calls.blocking(), input, result, op));
        } catch (MpiException e) {
            throw context.report("allreduce", e);
        }
    }

    /**
     * Combines the inputs of all ranks, and deals the outcome in order: {@code counts[i]} items to rank i. In place,
     * these arrive at the start of the buffer, and the rest of it is undefined.
     */
    public final <A> void reduceScatter(Buffer<A> input, Buffer<A> result, long[] counts, Op<A> op) {
        try {
            calls.run(calls.reductions.reduceScatter(calls.blocking(), input, result, counts, op));
        } catch (MpiException e) {
            throw context.report("reduceScatter", e);
        }
    }

    /** Like {@link #reduceScatter}, with equal counts. */
    public final <A> void reduceScatterBlock(Buffer<A> input, Buffer<A> result, Op<A> op) {
        try {
            calls.run(calls.reductions.reduceScatterBlock(calls.blocking(), input, result, op));
        } catch (MpiException e) {
            throw context.report("reduceScatterBlock", e);
        }
    }

    /** Gives rank i the inputs of ranks 0 to i, combined. */
    public final <A> void scan(Buffer<A> input, Buffer<A> result, Op<A> op) {
        try {
            calls.run(calls.reductions.scan(calls.blocking(), input, result, op));
        } catch (MpiException e) {
            throw context.report("scan", e);
        }
    }

    /** Gives rank i the inputs of ranks 0 to i - 1, combined. Rank 0's result is left as it is. */
    public final <A> void exscan(Buffer<A> input, Buffer<A> result, Op<A> op) {
        try {
            calls.run(calls.reductions.exscan(calls.blocking(), input, result, op));
        } catch (MpiException e) {
            throw context.report("exscan", e);
        }
    }

    /**
     * Returns the sum of all terms on all ranks, rounded once. Its bits depend neither on the number of ranks nor on
     * how the terms are spread over them.
     */
    public final double exactSum(Buffer<double[]> terms) {
        return context.call("exactSum", () -> ConvertingOperator.Exact.sum(calls, terms));
    }
}
