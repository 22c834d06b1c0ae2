package io.tutti.internal.api.trace;

import io.tutti.internal.runtime.progress.Operation;
import io.tutti.internal.tracing.record.Definition.Label;
import io.tutti.internal.tracing.record.Definition.Routine;
import io.tutti.internal.tracing.record.Location;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Records the calls on one communicator, window or file. A call is traced like this:
 *
 * <pre>{@code
 * try (Location at = tracer.enter("put")) {
 *     ...
 *     tracer.onPut(at, rank, data);
 * }
 * }</pre>
 *
 * Without a trace the location is null, so that all of it comes down to one check.
 */
public abstract sealed class Tracer permits CommunicatorTracer, WindowTracer, FileTracer {
    /** The number of a request whose end the trace does not wait for: there is no trace, or it has seen the end. */
    public static final int SETTLED = 0;

    /** The number of a request under way that has no events. Calls that wait for it are still regions. */
    static final int UNRECORDED = -1;

    final @Nullable Trace trace;
    final long key;

    /** Whether all ranks are of this job. Events could not name those of another. */
    final boolean hasEvents;

    Tracer(@Nullable Trace trace, long key, boolean hasEvents) {
        this.trace = trace;
        this.key = key;
        this.hasEvents = hasEvents;
    }

    abstract Map<String, Routine> routines();

    /** Begins a call on this handle. Returns null if it is not to be recorded. */
    public final @Nullable Location enter(String call) {
        return trace == null ? null : enter(routines().get(call));
    }

    final @Nullable Location enter(@Nullable Routine routine) {
        return routine == null ? null : here().enterCall(routine, hasEvents);
    }

    /** Runs a call that has no events of its own. */
    public <T extends @Nullable Object> T call(String name, Supplier<T> body) {
        Location at = enter(name);
        try (at) {
            return body.get();
        }
    }

    /** Begins a call on requests, which may belong to other handles too. */
    public final @Nullable Location enterForRequests(String call) {
        return trace == null ? null : here().enterCall(Objects.requireNonNull(Routines.OF_REQUESTS.get(call)), true);
    }

    /** Begins the call that starts an operation. */
    public final @Nullable Location enterStart(String call, Operation operation) {
        return trace == null ? null : enter(starterOf(call, operation));
    }

    /** On a window or a file that call has been entered already, so the blocking one's region will do. */
    @Nullable
    Routine starterOf(String call, Operation operation) {
        return routines().get(call);
    }

    /** Records that an operation is about to start, and returns the number for {@link #onTested}. */
    public final int onStart(@Nullable Location at, Operation operation) {
        if (at == null) {
            return SETTLED;
        }
        return at.takesEvents() && hasEvents ? recordStart(at, operation) : UNRECORDED;
    }

    abstract int recordStart(Location at, Operation operation);

    /** Records what a wait or a test has found, and returns the request's number from now on. Needs the lock. */
    public final int onTested(Location at, Operation operation, int number) {
        if (number > 0) {
            if (operation.isReached()) {
                recordEnd(at, operation, number);
            } else {
                recordTest(at, operation, number);
            }
        }
        return operation.isReached() ? SETTLED : number;
    }

    abstract void recordEnd(Location at, Operation operation, int number);

    abstract void recordTest(Location at, Operation operation, int number);

    /** Gives the handle the program's name for it. */
    public final void onNamed(String name) {
        if (trace != null) {
            trace.recorder.note(new Label(key, name));
        }
    }

    final Trace trace() {
        return Objects.requireNonNull(trace);
    }

    final Location here() {
        return trace().recorder.location();
    }

    static boolean hasSucceeded(Operation ended) {
        return ended.failure() == null && !ended.isCancelled();
    }
}
