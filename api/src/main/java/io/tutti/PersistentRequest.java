package io.tutti;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.Arguments;
import io.tutti.internal.api.Context;
import io.tutti.internal.runtime.progress.Operation;
import java.util.function.Supplier;

/** An operation that is described once and started many times. Between its runs it counts as ended. */
public class PersistentRequest extends Request implements AutoCloseable {
    private final Context context;
    private boolean wasStarted;
    private boolean isClosed;

    PersistentRequest(Communicator communicator, String call, Operation operation) {
        super(communicator, call, operation);
        context = communicator.context;
        isCollected = true;
    }

    /** Starts the operation, with what its buffers hold now. Its last run must have ended. */
    public final void start() {
        try {
            context.checkOpen();
            startUnderLock();
        } catch (MpiException e) {
            throw reporter.report("start", e);
        }
    }

    private void startUnderLock() {
        progress.enter();
        try {
            if (isClosed || !operation.isReached()) {
                throw new MpiException(
                        ErrorClass.REQUEST, "the persistent " + call + (isClosed ? " is closed" : " is still active"));
            }
            wasStarted = true;
            isCollected = false;
            onStart();
            operation.start();
        } finally {
            progress.exit();
        }
    }

    /** Called with the progress lock held. */
    void onStart() {}

    /** Runs the body of a user's call with the progress lock, and reports its failure without. */
    final <T> T underLock(String name, Supplier<T> body) {
        try {
            return Waits.locked(progress, body);
        } catch (MpiException e) {
            throw reporter.report(name, e);
        }
    }

    /** Starts the operations, in this order. */
    public static void startAll(PersistentRequest... requests) {
        for (PersistentRequest request : Arguments.present(requests, "array of requests", ErrorClass.REQUEST)) {
            Arguments.present(request, "request", ErrorClass.REQUEST).start();
        }
    }

    @Override
    final boolean wasStarted() {
        return wasStarted;
    }

    /** Forbids further starts. A run that is under way goes on. */
    @Override
    public final void close() {
        isClosed = true;
    }
}
