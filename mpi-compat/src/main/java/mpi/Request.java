package mpi;

import io.tutti.error.MpiException;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An operation that was started. Completing it turns this object null, unless it is persistent. The calls on arrays
 * pass over null and inactive requests.
 */
public class Request implements Freeable {
    final Handle owner;

    /** Null unless it is active. */
    io.tutti.@Nullable Request operation;

    /** Turns the bytes that a receive of objects got into objects. */
    @Nullable
    Consumer<io.tutti.Request> delivery;

    /** What a receive counts. */
    private final @Nullable Datatype type;

    /** Whether Tutti has reported the end, so that its "any" and "some" calls pass over the operation. */
    boolean isCollected;

    /** The outcome, once it is delivered but the request is still active. */
    @Nullable
    Status seen;

    Request(Handle owner, io.tutti.@Nullable Request operation, @Nullable Datatype type) {
        this.owner = owner;
        this.operation = operation;
        this.type = type;
    }

    /** Waits for the operation, and leaves it active unless it has failed. */
    final Status outcome() {
        Job.check();
        io.tutti.Request active = operation;
        if (active == null) {
            return new Status();
        }
        if (seen != null) {
            return seen;
        }
        try {
            io.tutti.Status status = active.await();
            if (delivery != null && !status.isCancelled()) {
                delivery.accept(active);
            }
            return new Status(status, type);
        } catch (MpiException e) {
            retire();
            throw owner.handler.handle(e);
        }
    }

    final void retire() {
        operation = null;
        isCollected = false;
        seen = null;
    }

    final boolean hasFailed() {
        return operation != null && operation.failure().isPresent();
    }

    private boolean isReady() {
        Job.check();
        return operation == null || operation.isDone();
    }

    /** Waits for the operation and completes it. */
    public Status waitStatus() {
        Status status = outcome();
        retire();
        return status;
    }

    /** Same as {@link #waitStatus}. */
    public Status Wait() {
        return waitStatus();
    }

    /** Like {@link #waitStatus}, without the status. */
    public void waitFor() {
        io.tutti.Request active = operation;
        if (active == null || delivery != null) {
            waitStatus();
            return;
        }
        Job.check();
        retire();
        try {
            active.await();
        } catch (MpiException e) {
            throw owner.handler.handle(e);
        }
    }

    /** Completes the operation if it has ended, and else returns null. */
    public @Nullable Status testStatus() {
        return isReady() ? waitStatus() : null;
    }

    /** Same as {@link #testStatus}. */
    public @Nullable Status Test() {
        return testStatus();
    }

    /** Completes the operation if it has ended, and returns whether it had. */
    public boolean test() {
        return testStatus() != null;
    }

    /** Like {@link #testStatus}, but leaves the request active. */
    public @Nullable Status getStatus() {
        if (!isReady()) {
            return null;
        }
        Status status = outcome();
        isCollected = operation != null;
        seen = isCollected ? status : null;
        return status;
    }

    /**
     * Asks the operation to end without effect. Complete it as usual: its status says whether it did. It is harmless
     * on a null request.
     */
    public void cancel() {
        io.tutti.Request active = operation;
        if (active != null) {
            owner.run(active::cancel);
        }
    }

    /** Same as {@link #cancel}. */
    public void Cancel() {
        cancel();
    }

    /** Makes this object null, if completing it has not. The operation goes on. */
    @Override
    public void free() {
        if (!isNull()) {
            owner.run(this::Free);
        }
    }

    /** Like {@link #free}, also after {@link MPI#Finalize}. */
    public void Free() {
        retire();
    }

    /** Returns whether it was completed or freed. */
    public boolean isNull() {
        return operation == null;
    }

    /** Same as {@link #isNull}. */
    public boolean Is_null() {
        return isNull();
    }

    /** Completes all requests. If one fails, the rest are cancelled, except under {@link MPI#ERRORS_RETURN}. */
    public static void waitAll(Request[] requests) {
        boolean haveEnded = Requests.awaitTogether(requests);
        for (Request request : requests) {
            if (request != null) {
                if (haveEnded && request.delivery == null) {
                    request.retire();
                } else {
                    request.waitFor();
                }
            }
        }
    }

    /** Like {@link #waitAll}, and returns the statuses. That of a Java null is null. */
    public static Status[] waitAllStatus(Request[] requests) {
        Requests.awaitTogether(requests);
        return statusesOf(requests);
    }

    private static Status[] statusesOf(Request[] requests) {
        Status[] statuses = new Status[requests.length];
        for (int i = 0; i < requests.length; i++) {
            if (requests[i] != null) {
                statuses[i] = requests[i].waitStatus();
            }
        }
        return statuses;
    }

    /** Same as {@link #waitAllStatus}. */
    public static Status[] Waitall(Request[] r) {
        return waitAllStatus(r);
    }

    /** Completes all requests if all have ended, and else returns null. */
    public static Status @Nullable [] testAllStatus(Request[] requests) {
        for (Request request : Requests.checked(requests)) {
            if (request != null && !request.isReady()) {
                return null;
            }
        }
        return statusesOf(requests);
    }

    /** Same as {@link #testAllStatus}. */
    public static Status @Nullable [] Testall(Request[] r) {
        return testAllStatus(r);
    }

    /** Completes all requests if all have ended, and returns whether they had. */
    public static boolean testAll(Request[] requests) {
        return testAllStatus(requests) != null;
    }

    /** Completes one request. If none is active, the status has the index {@link MPI#UNDEFINED}. */
    public static Status waitAnyStatus(Request[] requests) {
        Status[] ended = Requests.any(requests, io.tutti.Request::awaitAny, io.tutti.Request::awaitSome);
        return ended == null ? new Status() : ended[0];
    }

    /** Same as {@link #waitAnyStatus}. */
    public static Status Waitany(Request[] r) {
        return waitAnyStatus(r);
    }

    /** Returns the index of {@link #waitAnyStatus}. */
    public static int waitAny(Request[] requests) {
        return waitAnyStatus(requests).index;
    }

    /** Like {@link #waitAnyStatus}, but returns null instead of waiting. */
    public static @Nullable Status testAnyStatus(Request[] requests) {
        Status[] ended = Requests.any(requests, io.tutti.Request::testAny, io.tutti.Request::testSome);
        if (ended == null) {
            return new Status();
        }
        return ended.length == 0 ? null : ended[0];
    }

    /** Completes a request that has ended. Returns null if there is none. */
    public static @Nullable Status Testany(Request[] r) {
        Status status = testAnyStatus(r);
        return status == null || status.index == MPI.UNDEFINED ? null : status;
    }

    /** Completes a request that has ended, and returns its index, or else {@link MPI#UNDEFINED}. */
    public static int testAny(Request[] requests) {
        Status status = testAnyStatus(requests);
        return status == null ? MPI.UNDEFINED : status.index;
    }

    /** Waits for one request, and completes all that have ended. Returns null if none is active. */
    public static Status @Nullable [] waitSomeStatus(Request[] requests) {
        return Requests.some(requests, io.tutti.Request::awaitSome);
    }

    /** Like {@link #waitSomeStatus}, with an empty array for null. */
    public static Status[] Waitsome(Request[] r) {
        return Objects.requireNonNullElse(waitSomeStatus(r), new Status[0]);
    }

    /** Returns the indices of {@link #waitSomeStatus}. */
    public static int @Nullable [] waitSome(Request[] requests) {
        return indicesOf(waitSomeStatus(requests));
    }

    /** Like {@link #waitSomeStatus}, but returns an empty array instead of waiting. */
    public static Status @Nullable [] testSomeStatus(Request[] requests) {
        return Requests.some(requests, io.tutti.Request::testSome);
    }

    /** Like {@link #testSomeStatus}, with an empty array for null. */
    public static Status[] Testsome(Request[] r) {
        return Objects.requireNonNullElse(testSomeStatus(r), new Status[0]);
    }

    /** Returns the indices of {@link #testSomeStatus}. */
    public static int @Nullable [] testSome(Request[] requests) {
        return indicesOf(testSomeStatus(requests));
    }

    private static int @Nullable [] indicesOf(Status @Nullable [] statuses) {
        return statuses == null
                ? null
                : Stream.of(statuses).mapToInt(Status::getIndex).toArray();
    }
}
