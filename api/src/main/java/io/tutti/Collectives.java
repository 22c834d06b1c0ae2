package io.tutti;

import io.tutti.buffer.Buffer;
import io.tutti.error.MpiException;
import io.tutti.internal.api.CollectiveCalls;
import io.tutti.internal.api.Context;
import io.tutti.op.Op;
import org.jspecify.annotations.Nullable;

/**
 * The blocking collectives of a {@link Communicator}. All its ranks make the same calls in the same order.
 *
 * <p>When one fails on any rank, it and all later collectives of that communicator fail on every rank that still waits.
 */
public abstract sealed class Collectives extends PointToPoint permits Communicator {
    final CollectiveCalls calls;

    // The operands of scalar calls. One set is enough, since a communicator's collectives are called one at a time.
    private final double[] oneDouble = new double[1];
    private final long[] oneLong = new long[1];
    private final int[] oneInt = new int[1];
    private final Buffer<double[]> doubleBuffer = Buffer.of(oneDouble);
    private final Buffer<long[]> longBuffer = Buffer.of(oneLong);
    private final Buffer<int[]> intBuffer = Buffer.of(oneInt);

    Collectives(Context context) {
        super(context);
        calls = new CollectiveCalls(context);
    }

    /** Returns once all ranks have called it. */
    public final void barrier() {
        try {
            calls.run(calls.barrier(calls.blocking()));
        } catch (MpiException e) {
            throw context.report("barrier", e);
        }
    }

    /** Copies the root's {@code data} into that of every other rank. */
    public final void broadcast(Buffer<?> data, int root) {
        try {
            calls.run(calls.broadcast(calls.blocking(), data, root));
        } catch (MpiException e) {
            throw context.report("broadcast", e);
        }
    }

    /**
     * Combines the inputs of all ranks, element by element, into the root's result.
     *
     * @param result used only at the root, where it may be {@code input} itself
     */
    public final <A> void reduce(Buffer<A> input, @Nullable Buffer<A> result, Op<A> op, int root) {
        try {
            calls.run(calls.reduce(calls.blocking(), input, result, op, root));
        } catch (MpiException e) {
            throw context.report("reduce", e);
        }
    }

    /** Combines the inputs of all ranks into the result of each, which may be {@code input} itself. */
    public final <A> void allreduce(Buffer<A> input, Buffer<A> result, Op<A> op) {
        try {
            calls.run(calls.allreduce(calls.blocking(), input, result, op));
        } catch (MpiException e) {
            throw context.report("allreduce", e);
        }
    }

    /** Returns the values of all ranks, combined. */
    public final double allreduce(double value, Op<double[]> op) {
        oneDouble[0] = value;
        allreduce(doubleBuffer, doubleBuffer, op);
        return oneDouble[0];
    }

    /** Returns the values of all ranks, combined. */
    public final long allreduce(long value, Op<long[]> op) {
        oneLong[0] = value;
        allreduce(longBuffer, longBuffer, op);
        return oneLong[0];
    }

    /** Returns the values of all ranks, combined. */
    public final int allreduce(int value, Op<int[]> op) {
        oneInt[0] = value;
        allreduce(intBuffer, intBuffer, op);
        return oneInt[0];
    }
}
