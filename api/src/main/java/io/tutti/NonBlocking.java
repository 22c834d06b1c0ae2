package io.tutti;

import io.tutti.internal.api.Messages;
import io.tutti.internal.runtime.progress.Operation;

/** The calls of a communicator that start an operation and return a request for it. */
public sealed class NonBlocking extends Operations<Request> permits RequestScope {

    NonBlocking(Communicator communicator) {
        super(communicator);
    }

    @Override
    final Request submit(String call, Operation operation) {
        return launch(new Request(communicator, call, operation));
    }

    <R extends Request> R launch(R request) {
        request.launch();
        return request;
    }

    /** Like {@link Communicator#duplicate()}. */
    public final ValueRequest<Communicator> duplicate() {
        Communicator duplicate = communicator.duplicate();
        return launch(new ValueRequest<>(communicator, "duplicate", Messages.nothing(), () -> duplicate));
    }
}
