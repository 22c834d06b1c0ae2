package io.tutti;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.buffer.ObjectType;
import io.tutti.error.ErrorClass;
import io.tutti.internal.api.Arguments;
import io.tutti.internal.api.PointToPointCalls;
import io.tutti.internal.runtime.progress.Operation;
import org.jspecify.annotations.Nullable;

/** The calls of a communicator that start an operation and return a request for it. */
public sealed class NonBlocking extends Operations<Request> permits RequestScope {

    NonBlocking(Communicator communicator) {
        super(communicator);
    }

    @Override
    final Request submit(String call, Operation operation) {
        return launch(new Request(communicator, call, operation));
    }

    /** A request that has ended is not launched, since no scope has to wait for it. */
    @Override
    final Request submitSend(Buffer<?> data, int destination, int tag, SendMode mode) {
        Operation sent = mode == SendMode.STANDARD ? communicator.messages.trySend(data, destination, tag) : null;
        return sent == null ? super.submitSend(data, destination, tag, mode) : new Request(communicator, "send", sent);
    }

    <R extends Request> R launch(R request) {
        request.launch();
        return request;
    }

    /** Like {@link Communicator#duplicate()}. */
    public final ValueRequest<Communicator> duplicate() {
        Communicator duplicate = communicator.duplicate();
        return launch(new ValueRequest<>(communicator, "duplicate", PointToPointCalls.nothing(), () -> duplicate));
    }

    /** Like {@link PointToPoint#sendObject}. The object is copied before this returns, so it may be changed at once. */
    public final Request sendObject(@Nullable Object value, int destination, int tag) {
        return describe(
                "sendObject",
                messages -> messages.newSend(messages.encode(value), destination, tag, SendMode.STANDARD));
    }

    /** Like {@link PointToPoint#receiveObject}. The first {@link ValueRequest#get} decodes it. */
    public final <T> ValueRequest<@Nullable T> receiveObject(Class<T> type, int source, int tag) {
        return receiveObjectAs(communicator.typeOf(type), source, tag);
    }

    /** Like {@link PointToPoint#receiveObjectAs}. The first {@link ValueRequest#get} decodes it. */
    public final <T> ValueRequest<@Nullable T> receiveObjectAs(ObjectType<T> type, int source, int tag) {
        Operation receive = communicator.context.call("receiveObject", () -> {
            Arguments.present(type, "type", ErrorClass.TYPE);
            return communicator.messages.newArrayReceive(Datatype.OBJECT_BYTES, source, tag);
        });
        return launchObjectReceive(receive, type);
    }

    /** Like {@link PointToPoint#receiveBytes}. */
    public final ValueRequest<byte[]> receiveBytes(int source, int tag) {
        Operation receive = communicator.context.call(
                "receiveBytes", () -> communicator.messages.newArrayReceive(Datatype.BYTE, source, tag));
        return launch(
                new ValueRequest<>(communicator, "receiveBytes", receive, () -> PointToPointCalls.bytesOf(receive)));
    }

    final <T> ValueRequest<@Nullable T> launchObjectReceive(Operation receive, ObjectType<T> type) {
        return launch(new ValueRequest<@Nullable T>(
                communicator, "receiveObject", receive, () -> communicator.messages.decode(receive, type)));
    }
}
