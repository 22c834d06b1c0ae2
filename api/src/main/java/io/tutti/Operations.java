package io.tutti;

import io.tutti.buffer.Buffer;
import io.tutti.error.MpiException;
import io.tutti.internal.api.PointToPointCalls;
import io.tutti.internal.runtime.progress.Operation;
import java.util.function.Function;

/**
 * A communicator's messages and collectives in a form that does not block. Operations advance while the program
 * computes. Until one has ended, do not write to a buffer that it reads, or use one that it writes.
 *
 * @param <R> the kind of request that the calls return
 */
public abstract class Operations<R> extends CollectiveOperations<R> {
    Operations(Communicator communicator) {
        super(communicator);
    }

    /** Like {@link PointToPoint#send(Buffer, int, int)}. */
    public final R send(Buffer<?> data, int destination, int tag) {
        return send(data, destination, tag, SendMode.STANDARD);
    }

    /** Like {@link PointToPoint#send(Buffer, int, int, SendMode)}. */
    public final R send(Buffer<?> data, int destination, int tag, SendMode mode) {
        try {
            return submitSend(data, destination, tag, mode);
        } catch (MpiException e) {
            throw communicator.context.report("send", e);
        }
    }

    /** Like {@link PointToPoint#receive}. */
    public final R receive(Buffer<?> into, int source, int tag) {
        try {
            return submit("receive", communicator.messages.newReceive(into, source, tag));
        } catch (MpiException e) {
            throw communicator.context.report("receive", e);
        }
    }

    /** Like {@link PointToPoint#sendReceive}. It cannot be cancelled. */
    public final R sendReceive(
            Buffer<?> data, int destination, int sendTag, Buffer<?> into, int source, int receiveTag) {
        return describe(
                "sendReceive", messages -> messages.newExchange(data, destination, sendTag, into, source, receiveTag));
    }

    /** Like {@link PointToPoint#sendReceiveReplace}. It cannot be cancelled. */
    public final R sendReceiveReplace(Buffer<?> data, int destination, int sendTag, int source, int receiveTag) {
        return describe(
                "sendReceiveReplace",
                messages -> messages.newReplacement(data, destination, sendTag, source, receiveTag));
    }

    R submitSend(Buffer<?> data, int destination, int tag, SendMode mode) {
        return submit("send", communicator.messages.newSend(data, destination, tag, mode));
    }

    final R describe(String call, Function<PointToPointCalls, Operation> description) {
        return communicator.context.call(call, () -> submit(call, description.apply(communicator.messages)));
    }
}
