package mpi;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.Arrays;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The waits for arrays of {@link Request}s, which may hold Java nulls and inactive requests. */
final class Requests {
    /** Fewer are quickly looked at, and then the first that has ended is chosen. */
    private static final int MANY = 64;

    /** Where a thread has last found a request among many. It is only a hint, since the array may be another. */
    private static final ThreadLocal<int[]> LAST_INDEX = ThreadLocal.withInitial(() -> new int[1]);

    private Requests() {}

    static <R extends Request> R[] checked(R[] requests) {
        return Job.call(() -> Arguments.present(requests, ErrorClass.REQUEST, "array of requests"));
    }

    /**
     * Waits for all operations in one call of Tutti's, which is cheaper than one for each. But that cancels the rest
     * when one fails, which a program that asked for {@link MPI#ERRORS_RETURN} does not expect. For such a program it
     * does nothing, and returns false.
     */
    static boolean awaitTogether(Request[] requests) {
        io.tutti.Request[] operations = new io.tutti.Request[checked(requests).length];
        int active = 0;
        for (Request request : requests) {
            if (request != null && request.operation != null) {
                if (request.owner.handler.equals(Errhandler.RETURN)) {
                    return false;
                }
                operations[active++] = request.operation;
            }
        }
        try {
            io.tutti.Request.awaitAll(active == operations.length ? operations : Arrays.copyOf(operations, active));
            return true;
        } catch (MpiException e) {
            // It has ended them all.
            IntStream.of(activeIn(requests)).forEach(i -> requests[i].isCollected = true);
            throw retireFailed(requests, e);
        }
    }

    /**
     * Completes one request that has ended, if any. Returns null if none is active.
     *
     * <p>Asking Tutti takes a look at every request. So among many it is asked for {@code all} that have ended instead
     * of {@code one}, and the next calls take those in turn, each going on where the last has stopped.
     */
    static Status @Nullable [] any(
            Request[] requests,
            Function<io.tutti.Request[], OptionalInt> one,
            Function<io.tutti.Request[], int[]> all) {
        boolean areMany = checked(requests).length >= MANY;
        int[] start = areMany ? LAST_INDEX.get() : new int[1];
        int index = nextCollected(requests, start[0]);
        if (index < 0) {
            if (!collect(
                    requests,
                    areMany ? all : one.andThen(found -> found.stream().toArray()))) {
                return null;
            }
            index = nextCollected(requests, start[0]);
        }
        if (index < 0) {
            return new Status[0];
        }
        start[0] = index;
        return new Status[] {complete(requests, index)};
    }

    /** Completes the requests that {@code choice} finds to have ended. Returns null if none is active. */
    static Status @Nullable [] some(Request[] requests, Function<io.tutti.Request[], int[]> choice) {
        if (nextCollected(checked(requests), 0) < 0 && !collect(requests, choice)) {
            return null;
        }
        int[] ended = IntStream.of(activeIn(requests))
                .filter(i -> requests[i].isCollected)
                .toArray();
        // All are delivered before any is retired, so that one failure loses no other's end.
        for (int index : ended) {
            requests[index].seen = requests[index].outcome();
        }
        return IntStream.of(ended).mapToObj(i -> complete(requests, i)).toArray(Status[]::new);
    }

    /** Searches from {@code start} round the array, and returns -1 if it finds none. */
    private static int nextCollected(Request[] requests, int start) {
        int index = start < requests.length ? start : 0;
        for (int left = requests.length; left > 0; left--) {
            if (requests[index] != null && requests[index].isCollected) {
                return index;
            }
            index = index + 1 < requests.length ? index + 1 : 0;
        }
        return -1;
    }

    /** Marks the requests that {@code choice} finds to have ended. Returns false if none is active. */
    private static boolean collect(Request[] requests, Function<io.tutti.Request[], int[]> choice) {
        int[] active = activeIn(requests);
        if (active.length == 0) {
            return false;
        }
        io.tutti.Request[] operations =
                IntStream.of(active).mapToObj(i -> requests[i].operation).toArray(io.tutti.Request[]::new);
        try {
            for (int ended : choice.apply(operations)) {
                requests[active[ended]].isCollected = true;
            }
            return true;
        } catch (MpiException e) {
            throw retireFailed(requests, e);
        }
    }

    private static Status complete(Request[] requests, int index) {
        Status status = requests[index].waitStatus();
        status.index = index;
        return status;
    }

    private static int[] activeIn(Request[] requests) {
        return IntStream.range(0, requests.length)
                .filter(i -> requests[i] != null && requests[i].operation != null)
                .toArray();
    }

    /** Returns what to throw. After an interrupt none has failed, and the first takes the blame. */
    private static MPIException retireFailed(Request[] requests, MpiException error) {
        int[] active = activeIn(requests);
        Request failed = requests[
                IntStream.of(active)
                        .filter(i -> requests[i].hasFailed())
                        .findFirst()
                        .orElse(active[0])];
        failed.retire();
        return failed.owner.handler.handle(error);
    }
}
