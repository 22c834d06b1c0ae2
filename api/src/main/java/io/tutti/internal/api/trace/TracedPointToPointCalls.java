package io.tutti.internal.api.trace;

import io.tutti.Status;
import io.tutti.buffer.Buffer;
import io.tutti.internal.api.CommunicatorState;
import io.tutti.internal.api.PointToPointCalls;
import io.tutti.internal.runtime.progress.Operation;
import io.tutti.internal.tracing.format.Event;
import io.tutti.internal.tracing.record.Location;
import org.jspecify.annotations.Nullable;

/**
 * The blocking point-to-point calls of a communicator that is traced. Without a trace this class is never loaded, so
 * they cost nothing more.
 */
public final class TracedPointToPointCalls extends PointToPointCalls {
    private final CommunicatorState context;
    private final CommunicatorTracer tracer;

    /** Not {@code super}, whose methods call each other. */
    private final PointToPointCalls plain;

    private TracedPointToPointCalls(CommunicatorState context) {
        super(context);
        this.context = context;
        tracer = context.tracer();
        plain = new PointToPointCalls(context);
    }

    /** Returning the superclass keeps the verifier from loading this one with the caller. */
    public static PointToPointCalls around(CommunicatorState context) {
        return new TracedPointToPointCalls(context);
    }

    @Override
    public void send(Buffer<?> data, int destination, int tag) {
        try (Location at = tracer.enterBlocking("send", null)) {
            recordSend(at, data, destination, tag);
            plain.send(data, destination, tag);
        }
    }

    @Override
    public Status receive(Buffer<?> into, int source, int tag) {
        try (Location at = tracer.enterBlocking("receive", null)) {
            return recordReceive(at, plain.receive(into, source, tag));
        }
    }

    @Override
    public Status exchange(Buffer<?> data, int destination, int sendTag, Buffer<?> into, int source, int receiveTag) {
        try (Location at = tracer.enterBlocking("sendReceive", null)) {
            recordSend(at, data, destination, sendTag);
            return recordReceive(at, plain.exchange(data, destination, sendTag, into, source, receiveTag));
        }
    }

    @Override
    public Status run(String call, Operation operation) {
        try (Location at = tracer.enterBlocking(call, operation)) {
            tracer.recordSend(at, Event.MPI_SEND, operation, 0);
            try {
                return plain.run(call, operation);
            } finally {
                tracer.recordReceive(at.tick(), Event.MPI_RECV, operation, 0);
            }
        }
    }

    /** It comes before the checks of the send itself, so that a send that never returns is in the trace too. */
    private void recordSend(Location at, @Nullable Buffer<?> data, int destination, int tag) {
        if (data != null
                && destination >= 0
                && destination < context.addressees().size()
                && tag >= 0
                && !context.isClosed()) {
            tracer.recordMessage(at, Event.MPI_SEND, destination, tag, data.bytes(), 0);
        }
    }

    private Status recordReceive(Location at, Status status) {
        if (status.source() >= 0) {
            tracer.recordMessage(at.tick(), Event.MPI_RECV, status.source(), status.tag(), status.bytes(), 0);
        }
        return status;
    }
}
