package io.tutti;

import io.tutti.buffer.Buffer;
import io.tutti.error.MpiException;
import io.tutti.internal.api.CollectiveCalls;
import io.tutti.internal.collectives.protocol.Call;
import io.tutti.op.Op;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A communicator's calls in a form that does not block. Operations advance while the program computes. Until one has
 * ended, do not write to a buffer that it reads, or use one that it writes.
 *
 * @param <R> the kind of request that the calls return
 */
public abstract class Operations<R> extends MessageOperations<R> {

    Operations(Communicator communicator) {
        super(communicator);
    }

    /** Like {@link Collectives#barrier}. */
    public final R barrier() {
        return collective("barrier", (calls, call) -> calls.barrier(call));
    }

    /** Like {@link Collectives#broadcast}. */
    public final R broadcast(Buffer<?> data, int root) {
        return collective("broadcast", (calls, call) -> calls.broadcast(call, data, root));
    }

    /** Like {@link Collectives#reduce}. */
    public final <A> R reduce(Buffer<A> input, @Nullable Buffer<A> result, Op<A> op, int root) {
        return collective("reduce", (calls, call) -> calls.reduce(call, input, result, op, root));
    }

    /** Like {@link Collectives#allreduce(Buffer, Buffer, Op)}. */
    public final <A> R allreduce(Buffer<A> input, Buffer<A> result, Op<A> op) {
        return collective("allreduce", (calls, call) -> calls.allreduce(call, input, result, op));
    }

    private R collective(String name, BiFunction<CollectiveCalls, Call, Call> describe) {
        try {
            return submit(name, describe.apply(communicator.calls, communicator.calls.nonBlocking()));
        } catch (MpiException e) {
            throw communicator.context.report(name, e);
        }
    }
}
