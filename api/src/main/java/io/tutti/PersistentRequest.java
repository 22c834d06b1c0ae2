package io.tutti;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.Arguments;
import io.tutti.internal.api.CommunicatorState;
import io.tutti.internal.api.PersistentRequests;
import io.tutti.internal.runtime.progress.Operation;
import io.tutti.internal.tracing.record.Location;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An operation that is described once and started many times. Between its runs it counts as ended. It goes on working
 * after its communicator is closed.
 */
public sealed class PersistentRequest extends Request implements AutoCloseable
        permits PartitionedReceive, PartitionedSend {
    private final CommunicatorState context;
    private final PersistentRequests.Entry entry;
    private boolean wasStarted;
    private boolean isClosed;

    PersistentRequest(Communicator communicator, String call, Operation operation) {
        super(communicator, call, operation);
        context = communicator.context;
        isCollected = true;
        entry = Waits.locked(
                progress, () -> context.instance().persistentRequests().add(this, context));
    }

    /** Starts the operation, with what its buffers hold now. Its last run must have ended. */
    public final void start() {
        try (Location at = tracer.enterForRequests("start")) {
            context.checkRankOpen();
            startUnderLock(at);
        } catch (MpiException e) {
            throw reporter.report("start", e);
        }
    }

    private void startUnderLock(@Nullable Location at) {
        progress.enter();
        try {
            if (isClosed || !operation.isReached()) {
                throw new MpiException(
                        ErrorClass.REQUEST, "the persistent " + call + (isClosed ? " is closed" : " is still active"));
            }
            wasStarted = true;
            isCollected = false;
            onStart();
            if (at != null) {
                // The program need not have asked for the end of the last run.
                traceOutcome(at);
                traceNumber = tracer.onStart(at, operation);
            }
            operation.start();
        } finally {
            progress.exit();
        }
    }

    /** Called with the progress lock held. */
    void onStart() {}

    /** Runs the body of a user's call with the progress lock, and reports its failure without. */
    final <T> T underLock(String name, Supplier<T> body) {
        Location at = tracer.enter(name);
        try (at) {
            return Waits.locked(progress, body);
        } catch (MpiException e) {
            throw reporter.report(name, e);
        }
    }

    /** Starts the operations, in this order. */
    public static void startAll(PersistentRequest... requests) {
        boolean hasFirst =
                Arguments.present(requests, "array of requests", ErrorClass.REQUEST).length > 0 && requests[0] != null;
        Location at = hasFirst ? requests[0].tracer.enterForRequests("startAll") : null;
        try (at) {
            for (PersistentRequest request : requests) {
                Arguments.present(request, "request", ErrorClass.REQUEST).start();
            }
        }
    }

    @Override
    final boolean wasStarted() {
        return wasStarted;
    }

    /** Forbids further starts. A run that is under way goes on. */
    @Override
    public final void close() {
        progress.enter();
        try {
            isClosed = true;
            entry.close();
        } finally {
            progress.exit();
        }
    }
}
