package io.tutti;

import io.tutti.buffer.Buffer;
import io.tutti.error.MpiException;
import io.tutti.internal.api.Context;
import io.tutti.internal.api.Messages;

/**
 * The blocking point-to-point calls of a {@link Communicator}.
 *
 * <p>A receive takes the oldest message that fits its source and tag, and messages from one rank never overtake each
 * other. Interrupting a thread in a call cancels it, with an exception, unless its message has been matched; then the
 * call finishes. Either way the thread stays interrupted.
 */
public abstract sealed class PointToPoint permits Collectives {
    /** As the source of a receive: any rank. */
    public static final int ANY_SOURCE = -2;

    /** As the tag of a receive: any tag. */
    public static final int ANY_TAG = -1;

    /** As a source or destination: nobody. The call succeeds at once, which simplifies the edges of a grid. */
    public static final int PROC_NULL = -3;

    final Context context;
    final Messages messages;

    PointToPoint(Context context) {
        this.context = context;
        messages = new Messages(context);
    }

    /**
     * Sends a message, and returns once {@code data} may be changed. A short message does not wait for its receive; a
     * long one does.
     *
     * @param tag any number from 0 up
     */
    public final void send(Buffer<?> data, int destination, int tag) {
        try {
            messages.send(data, destination, tag);
        } catch (MpiException e) {
            throw context.report("send", e);
        }
    }

    /** Receives a message into the start of a buffer. It may be shorter than the buffer; a longer one is an error. */
    public final Status receive(Buffer<?> into, int source, int tag) {
        try {
            return messages.receive(into, source, tag);
        } catch (MpiException e) {
            throw context.report("receive", e);
        }
    }
}
