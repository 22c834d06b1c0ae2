package io.tutti;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.Arguments;
import io.tutti.internal.api.CommunicatorState;
import io.tutti.internal.api.ErrorReporter;
import io.tutti.internal.api.Partitioned;
import io.tutti.internal.api.trace.Tracer;
import io.tutti.internal.runtime.messaging.Receive;
import io.tutti.internal.runtime.messaging.Send;
import io.tutti.internal.runtime.progress.Operation;
import io.tutti.internal.runtime.progress.Progress;
import io.tutti.internal.tracing.record.Location;
import java.time.Duration;
import java.util.Collection;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An operation that was started and may still be under way. It goes on even if the request is dropped, and {@link
 * Mpi#close} delivers such a send. Asking a request that has ended gives the same answer again.
 *
 * <p>Interrupting a thread that waits cancels what it waits for, if that is still possible, and the wait then throws.
 */
public sealed class Request permits PersistentRequest, ValueRequest {
    final Progress progress;
    final ErrorReporter reporter;
    final Tracer tracer;
    final String call;
    final Operation operation;
    private final Function<Operation, Status> status;

    /** Whether the program has been told of the end, so that the "any" and "some" forms pass over this request. */
    boolean isCollected;

    /** What the trace knows this run of the operation by, until it has seen its end. */
    int traceNumber = Tracer.SETTLED;

    /** Completes with the run that is under way, if a stage was asked of it. Guarded by the progress lock. */
    private @Nullable CompletableFuture<Status> ending;

    /** {@code status} is asked once the operation has succeeded, perhaps with the progress lock held. */
    Request(
            Progress progress,
            ErrorReporter reporter,
            Tracer tracer,
            String call,
            Operation operation,
            Function<Operation, Status> status) {
        this.progress = progress;
        this.reporter = reporter;
        this.tracer = tracer;
        this.call = call;
        this.operation = operation;
        this.status = status;
        if (operation instanceof Send send && !(send instanceof Partitioned.Sender)) {
            send.detach();
        }
    }

    Request(
            Progress progress,
            CommunicatorState context,
            String call,
            Operation operation,
            Function<Operation, Status> status) {
        this(progress, context, context.tracer(), call, operation, status);
    }

    Request(Communicator communicator, String call, Operation operation) {
        this(communicator.context.progress(), communicator.context, call, operation, communicator.messages);
    }

    final Request launch() {
        try (Location at = tracer.enterStart(call, operation)) {
            traceNumber = tracer.onStart(at, operation);
            progress.enter();
            try {
                operation.start();
            } finally {
                progress.exit();
            }
        }
        return this;
    }

    /** Begins a traced call on this request. Returns null unless a trace has yet to see its end. */
    final @Nullable Location enterTraced(String name) {
        return traceNumber == Tracer.SETTLED ? null : tracer.enterForRequests(name);
    }

    /** Tells the trace whether the operation has ended. Needs the lock. */
    final void traceOutcome(Location at) {
        traceNumber = tracer.onTested(at, operation, traceNumber);
    }

    /** Ends what {@link #enterTraced} began. Needs the lock. */
    final void leaveTraced(@Nullable Location at) {
        if (at != null) {
            traceOutcome(at.tick());
            at.close();
        }
    }

    /** Waits for the operation to end, and throws if it failed. */
    public final Status await() {
        reach(Progress.FOREVER);
        return collect();
    }

    /** Like {@link #await()}, but returns nothing when the time is up. The operation then goes on. */
    public final Optional<Status> await(Duration timeout) {
        return reach(Waits.nanos(timeout)) ? Optional.of(collect()) : Optional.empty();
    }

    /** Like {@link #await()} if the operation has ended, and else returns nothing. */
    public final Optional<Status> test() {
        return isDone() ? Optional.of(collect()) : Optional.empty();
    }

    /** Returns whether the operation has ended, well or not. The "any" and "some" forms will still report it. */
    public final boolean isDone() {
        Location at = enterTraced("test");
        progress.enter();
        try {
            progress.poll();
            return hasEnded();
        } finally {
            leaveTraced(at);
            progress.exit();
        }
    }

    /** What a test finds. A receive from a rank that has closed fails only in a wait for it. Needs the lock. */
    final boolean hasEnded() {
        return operation.isReached() && !(operation instanceof Receive && isUnmatchable());
    }

    /** Whether it has failed only because its peer has closed, which the program has not been told. */
    private boolean isUnmatchable() {
        return !isCollected && operation.isUnmatchable();
    }

    /** Returns why the operation failed, if it has, without calling the error handler. */
    public final Optional<MpiException> failure() {
        return isDone() ? Optional.ofNullable(operation.failure()) : Optional.empty();
    }

    /**
     * Asks the operation to end without effect, which only an unmatched message can. Wait for it as usual: its status
     * says whether it was {@linkplain Status#isCancelled cancelled}.
     */
    public final void cancel() {
        Location at = enterTraced("cancel");
        progress.enter();
        try (at) {
            if (!operation.isReached()) {
                operation.cancel();
                progress.poll();
            } else if (isUnmatchable()) {
                operation.cancelUnmatchable();
            }
        } finally {
            progress.exit();
        }
    }

    /**
     * Returns a stage that completes as {@link #await()} would return or throw, with no thread waiting for it. For a
     * persistent request it stands for the latest run.
     *
     * <p>What depends on it never runs on a thread that is moving messages, so it may block and may call Tutti.
     * Cancelling the stage's future leaves the operation alone: use {@link #cancel}.
     */
    public final CompletionStage<Status> stage() {
        CompletableFuture<Status> stage;
        Runnable outcome = null;
        progress.enter();
        try {
            stage = ending == null ? new CompletableFuture<>() : ending;
            if (operation.isReached()) {
                outcome = outcome(stage);
            } else if (ending == null) {
                ending = stage;
                progress.callbacks().expect(operation, ended -> {
                    ending = null;
                    progress.callbacks().execute(outcome(stage));
                });
                progress.poll();
            }
        } finally {
            progress.exit();
        }
        if (outcome != null) {
            outcome.run();
        }
        return stage.copy();
    }

    /** Notes how the operation has ended, before it can be started again. The result tells the stage. */
    private Runnable outcome(CompletableFuture<Status> stage) {
        leaveTraced(enterTraced("test"));
        MpiException failure =
                operation.isReached() ? operation.failure() : new MpiException(ErrorClass.OTHER, "this rank is closed");
        if (failure == null) {
            Status result = result();
            return () -> stage.complete(result);
        }
        return () -> {
            try {
                stage.completeExceptionally(reporter.report(call, failure));
            } catch (RuntimeException | Error ofHandler) {
                stage.completeExceptionally(ofHandler);
            }
        };
    }

    private boolean reach(long timeoutNs) {
        Location at = enterTraced("await");
        progress.enter();
        try {
            if (progress.await(operation, timeoutNs) || !Thread.currentThread().isInterrupted()) {
                return operation.isReached();
            }
            progress.finish(operation);
        } finally {
            leaveTraced(at);
            progress.exit();
        }
        if (operation.isCancelled()) {
            throw reporter.report(call, CommunicatorState.interrupted());
        }
        return true;
    }

    /** Throws if the operation, which has ended, failed. */
    final void check() {
        isCollected = true;
        MpiException failure = operation.failure();
        if (failure != null) {
            throw reporter.report(call, failure);
        }
    }

    private Status collect() {
        check();
        return result();
    }

    private Status result() {
        if (operation.isCancelled()) {
            return Status.CANCELLED;
        }
        return wasStarted() ? status.apply(operation) : Status.EMPTY;
    }

    boolean wasStarted() {
        return true;
    }

    /**
     * Waits for all of the operations; {@link #await()} then gives the status of each at once. If one fails, the rest
     * are ended as an interrupt would end them, so no buffer is in use when this throws.
     */
    public static void awaitAll(Request... requests) {
        new Waits(requests).all(Progress.FOREVER);
    }

    /** Like {@link #awaitAll(Request...)}, but returns false when the time is up. The operations then go on. */
    public static boolean awaitAll(Duration timeout, Request... requests) {
        return new Waits(requests).all(Waits.nanos(timeout));
    }

    /** Like {@link #awaitAll(Request...)}, for a collection. */
    public static void awaitAll(Collection<? extends Request> requests) {
        awaitAll(arrayOf(requests));
    }

    /** Like {@link #awaitAll(Duration, Request...)}, for a collection. */
    public static boolean awaitAll(Duration timeout, Collection<? extends Request> requests) {
        return awaitAll(timeout, arrayOf(requests));
    }

    private static Request[] arrayOf(Collection<? extends Request> requests) {
        return Arguments.present(requests, "collection of requests", ErrorClass.REQUEST)
                .toArray(Request[]::new);
    }

    /** Like {@link #awaitAll(Request...)}, but returns false instead of waiting. */
    public static boolean testAll(Request... requests) {
        return new Waits(requests).all(0);
    }

    /**
     * Waits for one request whose end has not been reported yet, and returns its index, or throws if it failed. Returns
     * nothing if none is left, so a loop can take each request in turn.
     */
    public static OptionalInt awaitAny(Request... requests) {
        return Waits.any(requests, Progress.FOREVER);
    }

    /** Like {@link #awaitAny(Request...)}, but also returns nothing when the time is up. */
    public static OptionalInt awaitAny(Duration timeout, Request... requests) {
        return Waits.any(requests, Waits.nanos(timeout));
    }

    /** Like {@link #awaitAny(Request...)}, but returns nothing instead of waiting. */
    public static OptionalInt testAny(Request... requests) {
        return awaitAny(Duration.ZERO, requests);
    }

    /** Like {@link #awaitAny(Request...)}, but returns the indices of all that have ended. */
    public static int[] awaitSome(Request... requests) {
        return new Waits(requests).some(Integer.MAX_VALUE, Progress.FOREVER);
    }

    /** Like {@link #awaitSome(Request...)}, but returns no index when the time is up. */
    public static int[] awaitSome(Duration timeout, Request... requests) {
        return new Waits(requests).some(Integer.MAX_VALUE, Waits.nanos(timeout));
    }

    /** Like {@link #awaitSome(Request...)}, but returns no index instead of waiting. */
    public static int[] testSome(Request... requests) {
        return awaitSome(Duration.ZERO, requests);
    }
}
