package io.tutti;

import io.tutti.buffer.Buffer;
import io.tutti.error.MpiException;
import io.tutti.internal.runtime.progress.Operation;

/**
 * The point-to-point calls of {@link Operations}.
 *
 * @param <R> the kind of request that they return
 */
public abstract class MessageOperations<R> {
    final Communicator communicator;

    MessageOperations(Communicator communicator) {
        this.communicator = communicator;
    }

    /** Does with an operation that is not yet started what this form of call does. */
    abstract R submit(String call, Operation operation);

    /** Like {@link PointToPoint#send}. */
    public final R send(Buffer<?> data, int destination, int tag) {
        try {
            return submit("send", communicator.messages.newSend(data, destination, tag));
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
}
