package io.tutti;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.buffer.ObjectType;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.Arguments;
import io.tutti.internal.api.CommunicatorState;
import io.tutti.internal.api.PointToPointCalls;
import io.tutti.internal.runtime.progress.Operation;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The blocking point-to-point calls of a {@link Communicator}.
 *
 * <p>A receive takes the oldest message that fits its source and tag, and messages from one rank never overtake each
 * other. Interrupting a thread in a call cancels it, with an exception, unless its message has been matched; then the
 * call finishes. Either way the thread stays interrupted.
 */
public abstract sealed class PointToPoint permits ExchangeCollectives {
    /** As the source of a receive: any rank. */
    public static final int ANY_SOURCE = -2;

    /** As the tag of a receive: any tag. */
    public static final int ANY_TAG = -1;

    /** As a source or destination: nobody. The call succeeds at once, which simplifies the edges of a grid. */
    public static final int PROC_NULL = -3;

    final CommunicatorState context;
    final PointToPointCalls messages;

    PointToPoint(CommunicatorState context) {
        this.context = context;
        messages = PointToPointCalls.of(context);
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

    /** Sends a message, and returns when the mode says. */
    public final void send(Buffer<?> data, int destination, int tag, SendMode mode) {
        if (mode == SendMode.STANDARD || mode == SendMode.READY) {
            send(data, destination, tag);
        } else {
            context.call("send", () -> messages.run("send", messages.newSend(data, destination, tag, mode)));
        }
    }

    /** Sends and receives at once, so that a cycle of ranks cannot deadlock. The buffers must not overlap. */
    public final Status sendReceive(
            Buffer<?> data, int destination, int sendTag, Buffer<?> into, int source, int receiveTag) {
        try {
            return messages.exchange(data, destination, sendTag, into, source, receiveTag);
        } catch (MpiException e) {
            throw context.report("sendReceive", e);
        }
    }

    /** Like {@link #sendReceive}, with one buffer whose contents the received message replaces. */
    public final Status sendReceiveReplace(Buffer<?> data, int destination, int sendTag, int source, int receiveTag) {
        return context.call(
                "sendReceiveReplace",
                () -> messages.run(
                        "sendReceiveReplace", messages.newReplacement(data, destination, sendTag, source, receiveTag)));
    }

    /** Sends a copy of an object and of all that it refers to. Its class needs no registration. */
    public final void sendObject(@Nullable Object value, int destination, int tag) {
        try {
            messages.send(messages.encode(value), destination, tag);
        } catch (MpiException e) {
            throw context.report("sendObject", e);
        }
    }

    /**
     * Receives an object, within the communicator's {@linkplain Communicator#setObjectPolicy policy}. To learn its
     * source and tag too, {@link #claim} it. Returns null if null was sent, or from {@link #PROC_NULL}.
     */
    public final <T> @Nullable T receiveObject(Class<T> type, int source, int tag) {
        return receiveObjectAs(typeOf(type), source, tag);
    }

    /** Like {@link #receiveObject}, for a type with elements, such as {@code ObjectType.listOf(Particle.class)}. */
    public final <T> @Nullable T receiveObjectAs(ObjectType<T> type, int source, int tag) {
        try {
            Arguments.present(type, "type", ErrorClass.TYPE);
            Operation receive = messages.newArrayReceive(Datatype.OBJECT_BYTES, source, tag);
            messages.run("receiveObject", receive);
            return messages.decode(receive, type);
        } catch (MpiException e) {
            throw context.report("receiveObject", e);
        }
    }

    /**
     * Receives a message of any length into a new array, for programs with an encoding of their own. The object policy
     * limits its size. From {@link #PROC_NULL} it is empty. To learn its source and tag too, {@link #claim} it.
     */
    public final byte[] receiveBytes(int source, int tag) {
        try {
            Operation receive = messages.newArrayReceive(Datatype.BYTE, source, tag);
            messages.run("receiveBytes", receive);
            return PointToPointCalls.bytesOf(receive);
        } catch (MpiException e) {
            throw context.report("receiveBytes", e);
        }
    }

    final <T> ObjectType<T> typeOf(Class<T> expected) {
        try {
            return ObjectType.of(expected);
        } catch (MpiException e) {
            throw context.report("receiveObject", e);
        }
    }

    /** Waits for a message and describes it, but leaves it to be received. Where threads compete, {@link #claim} it. */
    public final Status probe(int source, int tag) {
        return look("probe", source, tag, true, false).orElseThrow().status();
    }

    /** Like {@link #probe}, but returns nothing instead of waiting. */
    public final Optional<Status> tryProbe(int source, int tag) {
        return look("tryProbe", source, tag, false, false).map(Message::status);
    }

    /** Waits for a message and takes it out of matching, so that the caller can size a buffer and then receive it. */
    public final Message claim(int source, int tag) {
        return look("claim", source, tag, true, true).orElseThrow();
    }

    /** Like {@link #claim}, but returns nothing instead of waiting. */
    public final Optional<Message> tryClaim(int source, int tag) {
        return look("tryClaim", source, tag, false, true);
    }

    private Optional<Message> look(String call, int source, int tag, boolean wait, boolean claim) {
        return context.call(call, () -> Optional.ofNullable(messages.probe(source, tag, wait, claim)))
                .map(matched -> new Message((Communicator) this, matched));
    }
}
