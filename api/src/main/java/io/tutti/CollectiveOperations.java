package io.tutti;

import io.tutti.buffer.Buffer;
import io.tutti.error.MpiException;
import io.tutti.internal.api.CollectiveCalls;
import io.tutti.internal.collectives.protocol.CollectiveCall;
import io.tutti.internal.runtime.progress.Operation;
import io.tutti.op.Op;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A communicator's collectives in a form that returns at once: with a request, as in {@link Operations}, or with an
 * {@linkplain Algorithms#explain explanation}.
 *
 * @param <R> what the calls return
 */
public abstract class CollectiveOperations<R> {
    final Communicator communicator;
    private final CollectiveCalls calls;

    CollectiveOperations(Communicator communicator) {
        this.communicator = communicator;
        calls = communicator.calls;
    }

    /** Does with an operation that is not yet started what this form of call does. */
    abstract R submit(String call, Operation operation);

    /** Like {@link ExchangeCollectives#barrier}. */
    public final R barrier() {
        return collective("barrier", calls::barrier);
    }

    /** Like {@link ExchangeCollectives#broadcast}. */
    public final R broadcast(@Nullable Buffer<?> data, int root) {
        return collective("broadcast", call -> calls.broadcast(call, data, root));
    }

    /** Like {@link ExchangeCollectives#gather}. */
    public final R gather(@Nullable Buffer<?> own, @Nullable Buffer<?> all, int root) {
        return collective("gather", call -> calls.gather(call, own, all, root));
    }

    /** Like {@link ExchangeCollectives#gatherv}. */
    public final R gatherv(@Nullable Buffer<?> own, @Nullable Blocks all, int root) {
        return collective("gatherv", call -> calls.gatherv(call, own, Blocks.unwrap(all), root));
    }

    /** Like {@link ExchangeCollectives#scatter}. */
    public final R scatter(@Nullable Buffer<?> all, @Nullable Buffer<?> own, int root) {
        return collective("scatter", call -> calls.scatter(call, all, own, root));
    }

    /** Like {@link ExchangeCollectives#scatterv}. */
    public final R scatterv(@Nullable Blocks all, @Nullable Buffer<?> own, int root) {
        return collective("scatterv", call -> calls.scatterv(call, Blocks.unwrap(all), own, root));
    }

    /** Like {@link ExchangeCollectives#allgather}. */
    public final R allgather(Buffer<?> own, Buffer<?> all) {
        return collective("allgather", call -> calls.allgather(call, own, all));
    }

    /** Like {@link ExchangeCollectives#allgatherv}. */
    public final R allgatherv(Buffer<?> own, Blocks all) {
        return collective("allgatherv", call -> calls.allgatherv(call, own, Blocks.unwrap(all)));
    }

    /** Like {@link ExchangeCollectives#alltoall}. */
    public final R alltoall(Buffer<?> send, Buffer<?> receive) {
        return collective("alltoall", call -> calls.alltoall(call, send, receive));
    }

    /** Like {@link ExchangeCollectives#alltoallv}. */
    public final R alltoallv(Blocks send, Blocks receive) {
        return collective("alltoallv", call -> calls.alltoallv(call, Blocks.unwrap(send), Blocks.unwrap(receive)));
    }

    /** Like {@link ExchangeCollectives#alltoallw}. */
    public final R alltoallw(Blocks send, Blocks receive) {
        return collective("alltoallw", call -> calls.alltoallw(call, Blocks.unwrap(send), Blocks.unwrap(receive)));
    }

    /** Like {@link ExchangeCollectives#neighborAllgather}. */
    public final R neighborAllgather(Buffer<?> own, Buffer<?> all) {
        return collective("neighborAllgather", call -> calls.neighbors.allgather(call, own, all));
    }

    /** Like {@link ExchangeCollectives#neighborAllgatherv}. */
    public final R neighborAllgatherv(Buffer<?> own, Blocks all) {
        return collective("neighborAllgatherv", call -> calls.neighbors.allgatherv(call, own, Blocks.unwrap(all)));
    }

    /** Like {@link ExchangeCollectives#neighborAlltoall}. */
    public final R neighborAlltoall(Buffer<?> send, Buffer<?> receive) {
        return collective("neighborAlltoall", call -> calls.neighbors.alltoall(call, send, receive));
    }

    /** Like {@link ExchangeCollectives#neighborAlltoallv}. */
    public final R neighborAlltoallv(Blocks send, Blocks receive) {
        return collective(
                "neighborAlltoallv",
                call -> calls.neighbors.alltoallv(call, Blocks.unwrap(send), Blocks.unwrap(receive)));
    }

    /** Like {@link ExchangeCollectives#neighborAlltoallw}. */
    public final R neighborAlltoallw(Blocks send, Blocks receive) {
        return collective(
                "neighborAlltoallw",
                call -> calls.neighbors.alltoallw(call, Blocks.unwrap(send), Blocks.unwrap(receive)));
    }

    /** Like {@link ReducingCollectives#reduce}. */
    public final <A> R reduce(@Nullable Buffer<A> input, @Nullable Buffer<A> result, Op<A> op, int root) {
        return collective("reduce", call -> calls.reductions.reduce(call, input, result, op, root));
    }

    /** Like {@link ReducingCollectives#allreduce}. */
    public final <A> R allreduce(Buffer<A> input, Buffer<A> result, Op<A> op) {
        return collective("allreduce", call -> calls.reductions.allreduce(call, input, result, op));
    }

    /** Like {@link ReducingCollectives#reduceScatter}. */
    public final <A> R reduceScatter(Buffer<A> input, Buffer<A> result, long[] counts, Op<A> op) {
        return collective("reduceScatter", call -> calls.reductions.reduceScatter(call, input, result, counts, op));
    }

    /** Like {@link ReducingCollectives#reduceScatterBlock}. */
    public final <A> R reduceScatterBlock(Buffer<A> input, Buffer<A> result, Op<A> op) {
        return collective("reduceScatterBlock", call -> calls.reductions.reduceScatterBlock(call, input, result, op));
    }

    /** Like {@link ReducingCollectives#scan}. */
    public final <A> R scan(Buffer<A> input, Buffer<A> result, Op<A> op) {
        return collective("scan", call -> calls.reductions.scan(call, input, result, op));
    }

    /** Like {@link ReducingCollectives#exscan}. */
    public final <A> R exscan(Buffer<A> input, Buffer<A> result, Op<A> op) {
        return collective("exscan", call -> calls.reductions.exscan(call, input, result, op));
    }

    CollectiveCall newCall() {
        return calls.newCall(false);
    }

    private R collective(String name, UnaryOperator<CollectiveCall> describe) {
        try {
            return submit(name, describe.apply(newCall()));
        } catch (MpiException e) {
            throw communicator.context.report(name, e);
        }
    }
}
