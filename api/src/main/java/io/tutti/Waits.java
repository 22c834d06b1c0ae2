package io.tutti;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.Arguments;
import io.tutti.internal.api.CommunicatorState;
import io.tutti.internal.api.trace.Tracer;
import io.tutti.internal.runtime.diagnosis.CloseGuard;
import io.tutti.internal.runtime.progress.Operation;
import io.tutti.internal.runtime.progress.Progress;
import io.tutti.internal.runtime.progress.WaitCondition;
import io.tutti.internal.runtime.progress.WaitDependency;
import io.tutti.internal.tracing.record.Location;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One wait for several requests. As a condition, it is reached when all have ended or one is seen to have failed. */
final class Waits implements WaitCondition {
    private final Request[] requests;

    /** All before this one have ended well, so a wait costs one look at each however long it polls. */
    private int next;

    private @Nullable Request failed;
    private boolean isTest;

    /** One of the requests whose end a trace has yet to see. */
    private @Nullable Request traced;

    Waits(Request[] requests) {
        this.requests = Arguments.present(requests, "array of requests", ErrorClass.REQUEST);
        for (Request request : requests) {
            if (Arguments.present(request, "request", ErrorClass.REQUEST).progress != requests[0].progress) {
                throw new MpiException(ErrorClass.REQUEST, "the requests belong to more than one Mpi");
            }
            if (request.traceNumber != Tracer.SETTLED) {
                traced = request;
            }
        }
    }

    static long nanos(Duration timeout) {
        return Math.max(0, TimeUnit.NANOSECONDS.convert(Arguments.present(timeout, "timeout")));
    }

    static <T> T locked(Progress progress, Supplier<T> body) {
        progress.enter();
        try {
            return body.get();
        } finally {
            progress.exit();
        }
    }

    private static boolean reach(Progress progress, WaitCondition condition, long timeoutNs) {
        if (timeoutNs > 0) {
            return progress.await(condition, timeoutNs);
        }
        progress.poll();
        return condition.isReached();
    }

    @Override
    public boolean isReached() {
        for (; failed == null && next < requests.length && hasEnded(requests[next]); next++) {
            noteFailure(requests[next]);
        }
        return failed != null || next == requests.length;
    }

    @Override
    public void onStall() {
        if (!isReached()) {
            requests[next].operation.onStall();
            seekFailure();
        }
    }

    @Override
    public List<WaitDependency> dependencies() {
        return WaitDependency.ofAll(Stream.of(requests).map(request -> request.operation));
    }

    private void seekFailure() {
        for (int i = next; failed == null && i < requests.length; i++) {
            noteFailure(requests[i]);
        }
    }

    private void noteFailure(Request request) {
        if (request.operation.failure() != null && hasEnded(request)) {
            failed = request;
        }
    }

    private boolean hasEnded(Request request) {
        return isTest ? request.hasEnded() : request.operation.isReached();
    }

    /** Returns false if the time ran out. */
    boolean all(long timeoutNs) {
        return all(this, timeoutNs);
    }

    /** Like {@link #all(long)} with no time-out, but in a deadlock it ends the operations and throws. */
    void allInClose(CloseGuard guard) {
        all(guard.around(this, false), Progress.FOREVER);
    }

    private boolean all(WaitCondition condition, long timeoutNs) {
        if (requests.length == 0) {
            return true;
        }
        Progress progress = requests[0].progress;
        Request interrupted = null;
        Request deadlocked = null;
        Location at = enterTraced(timeoutNs > 0 ? "awaitAll" : "testAll");
        progress.enter();
        try {
            isTest = timeoutNs == 0;
            if (reach(progress, condition, timeoutNs)) {
                deadlocked = isReached() ? null : requests[next];
            } else {
                seekFailure();
                if (failed == null && (timeoutNs == 0 || !Thread.currentThread().isInterrupted())) {
                    return false;
                }
            }
            if (failed != null || next < requests.length) {
                interrupted = stopAll(progress);
                seekFailure();
            }
        } finally {
            leaveTraced(at, null);
            progress.exit();
        }
        for (Request request : requests) {
            request.isCollected = true;
        }
        if (deadlocked != null) {
            throw deadlocked.reporter.report(
                    deadlocked.call,
                    new MpiException(ErrorClass.PENDING, CloseGuard.DEADLOCK + ", so its scope has cancelled it"));
        } else if (failed != null) {
            failed.check();
        } else if (interrupted != null) {
            throw interrupted.reporter.report(interrupted.call, CommunicatorState.interrupted());
        }
        return true;
    }

    /** Ends all operations as soon as they safely can, whatever becomes of them. */
    void abandon() {
        if (requests.length > 0) {
            Location at = enterTraced("cancel");
            requests[0].progress.enter();
            try {
                stopAll(requests[0].progress);
            } finally {
                leaveTraced(at, null);
                requests[0].progress.exit();
            }
        }
    }

    /** Returns one of the requests that this cancelled, if any. */
    private @Nullable Request stopAll(Progress progress) {
        List<Request> active = Stream.of(requests)
                .filter(request -> !request.operation.isReached())
                .toList();
        for (Request request : active) {
            // The end of one collective ends the others.
            if (!request.operation.isReached()) {
                request.operation.interrupt();
            }
        }
        active.forEach(request -> progress.awaitUninterruptibly(request.operation, Progress.FOREVER));
        return active.stream()
                .filter(request -> request.operation.isCancelled())
                .findFirst()
                .orElse(null);
    }

    static OptionalInt any(Request[] requests, long timeoutNs) {
        return Arguments.present(requests, "array of requests", ErrorClass.REQUEST).length < AnyOfMany.MIN_REQUESTS
                ? IntStream.of(new Waits(requests).some(1, timeoutNs)).findFirst()
                : AnyOfMany.await(requests, timeoutNs);
    }

    /** Returns the indices of at most {@code limit} requests that have ended and were not yet collected. */
    int[] some(int limit, long timeoutNs) {
        int[] open = IntStream.range(0, requests.length)
                .filter(i -> !requests[i].isCollected)
                .toArray();
        if (open.length == 0) {
            return open;
        }
        Progress progress = requests[0].progress;
        int[] ended = null;
        Location at = enterTraced(
                limit > 1 ? (timeoutNs > 0 ? "awaitSome" : "testSome") : (timeoutNs > 0 ? "awaitAny" : "testAny"));
        progress.enter();
        try {
            isTest = timeoutNs == 0;
            if (!reach(progress, anyOf(open), timeoutNs)
                    && timeoutNs > 0
                    && Thread.currentThread().isInterrupted()) {
                stopAll(progress);
            } else {
                if (limit > 1) {
                    // A wait stops at the first end, and would miss those that are right behind it.
                    progress.poll();
                }
                boolean isHopeless = areAllUnmatchable(open);
                ended = IntStream.of(open)
                        .filter(i -> requests[i].hasEnded() || isHopeless)
                        .limit(limit)
                        .toArray();
            }
        } finally {
            leaveTraced(at, ended == null || ended.length == 0 ? null : ended);
            progress.exit();
        }
        if (ended == null) {
            throw requests[open[0]].reporter.report(requests[open[0]].call, CommunicatorState.interrupted());
        }
        // A failure goes first, so that its exception takes no other request's end with it.
        IntStream.of(ended).filter(i -> requests[i].operation.failure() != null).forEach(i -> requests[i].check());
        IntStream.of(ended).forEach(i -> requests[i].check());
        return ended;
    }

    private @Nullable Location enterTraced(String call) {
        return traced == null ? null : traced.enterTraced(call);
    }

    /** Records the outcomes that the call tells the program of: those at {@code indices}, or else all. */
    private void leaveTraced(@Nullable Location at, int @Nullable [] indices) {
        if (at != null) {
            at.tick();
            for (int i = 0; i < (indices == null ? requests.length : indices.length); i++) {
                requests[indices == null ? i : indices[i]].traceOutcome(at);
            }
            at.close();
        }
    }

    /** Receives from ranks that have closed fail a wait only once nothing else could end it. */
    private boolean areAllUnmatchable(int[] indices) {
        for (int index : indices) {
            if (!requests[index].operation.isReached() || requests[index].hasEnded()) {
                return false;
            }
        }
        return !isTest;
    }

    private WaitCondition anyOf(int[] indices) {
        return new WaitCondition() {
            @Override
            public boolean isReached() {
                for (int index : indices) {
                    if (requests[index].hasEnded()) {
                        return true;
                    }
                }
                return areAllUnmatchable(indices);
            }

            @Override
            public void onStall() {
                active().findFirst().ifPresent(Operation::onStall);
            }

            @Override
            public List<WaitDependency> dependencies() {
                return WaitDependency.ofAny(active());
            }

            private Stream<Operation> active() {
                return IntStream.of(indices)
                        .mapToObj(index -> requests[index].operation)
                        .filter(operation -> !operation.isReached());
            }
        };
    }
}
