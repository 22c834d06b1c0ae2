package io.tutti;

import io.tutti.error.MpiException;
import io.tutti.internal.api.Context;
import io.tutti.internal.runtime.progress.Operation;
import io.tutti.internal.runtime.progress.Progress;

/** An operation that was started and may still be under way. It goes on even if the request is dropped. */
public final class Request {
    private final Communicator communicator;
    private final String call;
    private final Operation operation;

    Request(Communicator communicator, String call, Operation operation) {
        this.communicator = communicator;
        this.call = call;
        this.operation = operation;
    }

    Request launch() {
        communicator.context.start(operation);
        return this;
    }

    /** Waits for the operation to end, and throws if it failed. Only a receive's status says anything. */
    public Status await() {
        Progress progress = communicator.context.progress();
        progress.enter();
        try {
            progress.finish(operation);
        } finally {
            progress.exit();
        }
        MpiException failure = operation.isCancelled() ? Context.interrupted() : operation.failure();
        if (failure != null) {
            throw communicator.context.report(call, failure);
        }
        return communicator.messages.statusOf(operation);
    }

    /** Waits for all of the operations. */
    public static void awaitAll(Request... requests) {
        for (Request request : requests) {
            request.await();
        }
    }
}
