package io.tutti.internal.api;

import io.tutti.Status;
import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.data.Region;
import io.tutti.internal.runtime.messaging.Receive;
import io.tutti.internal.runtime.messaging.UnexpectedMessage;
import io.tutti.internal.runtime.progress.Operation;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A message that a probe took out of matching, so that no other receive can get it. */
public final class ProbedMessage {
    private final CommunicatorState context;
    private final Status status;
    private final @Nullable UnexpectedMessage arrival;
    private final AtomicBoolean isTaken = new AtomicBoolean();

    /** Without an arrival it is the message from the null process. */
    ProbedMessage(CommunicatorState context, Status status, @Nullable UnexpectedMessage arrival) {
        this.context = context;
        this.status = status;
        this.arrival = arrival;
    }

    public Status status() {
        return status;
    }

    /** Its receive, not yet started. */
    public Operation newReceive(Buffer<?> into) {
        return take(new Receive(context.messaging), CommunicatorState.writable(into));
    }

    public Operation newObjectReceive() {
        return take(new ArrayReceive(context.messaging, context.objectPolicy(), Datatype.OBJECT_BYTES), Region.EMPTY);
    }

    private Operation take(Receive receive, Region<?> into) {
        if (isTaken.getAndSet(true)) {
            throw new MpiException(ErrorClass.REQUEST, "the message of " + status + " was received already");
        }
        return arrival == null
                ? PointToPointCalls.nothing()
                : receive.of(arrival, into).among(context.addressees);
    }
}
