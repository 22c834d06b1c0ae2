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
            throw retireFailed(requests, e);
        }
    }

    /** Completes the one request that {@code choice} finds to have ended, if any. Returns null if none is active. */
    static Status @Nullable [] any(Request[] requests, Function<io.tutti.Request[], OptionalInt> choice) {
        return complete(
                requests, 1, operations -> choice.apply(operations).stream().toArray());
    }

    /** Completes the requests that {@code choice} finds to have ended. Returns null if none is active. */
    static Status @Nullable [] some(Request[] requests, Function<io.tutti.Request[], int[]> choice) {
        return complete(requests, Integer.MAX_VALUE, choice);
    }

    private static Status @Nullable [] complete(
            Request[] requests, int limit, Function<io.tutti.Request[], int[]> choice) {
        int[] active = activeIn(checked(requests));
        if (active.length == 0) {
            return null;
        }
        int[] ended = IntStream.of(active)
                .filter(i -> requests[i].seen != null)
                .limit(limit)
                .toArray();
        if (ended.length == 0) {
            io.tutti.Request[] operations =
                    IntStream.of(active).mapToObj(i -> requests[i].operation).toArray(io.tutti.Request[]::new);
            try {
                ended = IntStream.of(choice.apply(operations))
                        .map(i -> active[i])
                        .toArray();
            } catch (MpiException e) {
                throw retireFailed(requests, e);
            }
        }
        // All are delivered before any is retired, so that one failure loses no other's end.
        for (int index : ended) {
            requests[index].seen = requests[index].outcome();
        }
        Status[] statuses = new Status[ended.length];
        for (int i = 0; i < ended.length; i++) {
            statuses[i] = requests[ended[i]].waitStatus();
            statuses[i].index = ended[i];
        }
        return statuses;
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
