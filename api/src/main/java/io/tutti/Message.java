package io.tutti;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.ObjectType;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.Arguments;
import io.tutti.internal.api.ProbedMessage;
import io.tutti.internal.runtime.progress.Operation;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A message that was {@linkplain PointToPoint#claim claimed}: no other receive can get it. Receive it once. */
public final class Message {
    private final Communicator communicator;
    private final ProbedMessage matched;

    Message(Communicator communicator, ProbedMessage matched) {
        this.communicator = communicator;
        this.matched = matched;
    }

    /** Returns its source, tag and length. */
    public Status status() {
        return matched.status();
    }

    /** Receives it into a buffer. */
    public Status receive(Buffer<?> into) {
        return traced("receiveClaimed", () -> startReceive(into).await());
    }

    /** Starts to receive it into a buffer. */
    public Request startReceive(Buffer<?> into) {
        return traced(
                "startReceiveClaimed",
                new Request(communicator, "receive", prepared("receive", () -> matched.newReceive(into)))::launch);
    }

    /** Receives it as an object, like {@link PointToPoint#receiveObject}. */
    public <T> @Nullable T receiveObject(Class<T> type) {
        return receiveObjectAs(communicator.typeOf(type));
    }

    /** Receives it as an object, like {@link PointToPoint#receiveObjectAs}. */
    public <T> @Nullable T receiveObjectAs(ObjectType<T> type) {
        Operation receive = prepared("receiveObject", () -> {
            Arguments.present(type, "type", ErrorClass.TYPE);
            return matched.newObjectReceive();
        });
        return this.<@Nullable T>traced(
                "receiveClaimed",
                () -> communicator
                        .nonBlocking()
                        .launchObjectReceive(receive, type)
                        .get());
    }

    private <T extends @Nullable Object> T traced(String call, Supplier<T> body) {
        return communicator.context.tracer().call(call, body);
    }

    /** The message is owed to the program even if its communicator was closed since. */
    private Operation prepared(String call, Supplier<Operation> receive) {
        try {
            return receive.get();
        } catch (MpiException e) {
            throw communicator.context.report(call, e);
        }
    }
}
