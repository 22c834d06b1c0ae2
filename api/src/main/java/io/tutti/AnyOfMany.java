package io.tutti;

import io.tutti.internal.runtime.progress.EndQueue;
import io.tutti.internal.runtime.progress.Progress;
import io.tutti.internal.runtime.progress.WaitCondition;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * Finds a request that has ended among many, in constant time if the last call had the same array. The program may have
 * changed the array since, so what the {@link EndQueue} says is only a hint, and a look at all requests has the last
 * word. That comes only after a wait about as long as it takes, so draining n requests takes time in proportion to n.
 */
final class AnyOfMany implements WaitCondition {
    /** Fewer are quickly looked at, and then the first that has ended is chosen. */
    static final int MIN_REQUESTS = 64;

    private static final long PATIENCE_NS_PER_REQUEST = 100;

    private final Request[] requests;
    private final EndQueue hints;
    private int found = -1;

    private AnyOfMany(Request[] requests, EndQueue hints) {
        this.requests = requests;
        this.hints = hints;
    }

    static OptionalInt await(Request[] requests, long timeoutNs) {
        long startNs = System.nanoTime();
        int hinted = followHints(requests, timeoutNs);
        if (hinted >= 0 && new Waits(new Request[] {requests[hinted]}).some(1, timeoutNs).length > 0) {
            return OptionalInt.of(hinted);
        }
        Waits all = new Waits(requests);
        watchAll(requests);
        long leftNs = timeoutNs == 0 || timeoutNs == Progress.FOREVER
                ? timeoutNs
                : Math.max(1, timeoutNs - (System.nanoTime() - startNs));
        return IntStream.of(all.some(1, leftNs)).findFirst();
    }

    private static int followHints(Request[] requests, long timeoutNs) {
        Request first = requests[0];
        Request last = requests[requests.length - 1];
        if (first == null || last == null) {
            return -1;
        }
        return Waits.locked(first.progress, () -> {
            // Either of the two may be the one that the program has just replaced.
            EndQueue hints = Optional.ofNullable(EndQueue.of(first.operation)).orElse(EndQueue.of(last.operation));
            if (hints == null || first.progress != last.progress) {
                return -1;
            }
            AnyOfMany search = new AnyOfMany(requests, hints);
            if (timeoutNs == 0 && !search.isReached()) {
                first.progress.poll();
            } else {
                first.progress.await(search, Math.min(timeoutNs, requests.length * PATIENCE_NS_PER_REQUEST));
            }
            if (search.isReached()) {
                // The program is likely to put its next request in this place.
                hints.add(search.found);
            }
            return search.found;
        });
    }

    private static void watchAll(Request[] requests) {
        EndQueue hints = new EndQueue();
        requests[0].progress.enter();
        try {
            for (int index = 0; index < requests.length; index++) {
                hints.watch(requests[index].operation, index);
                if (isReady(requests[index])) {
                    hints.add(index);
                }
            }
        } finally {
            requests[0].progress.exit();
        }
    }

    @Override
    public boolean isReached() {
        for (int index; found < 0 && (index = hints.poll()) >= 0; ) {
            Request request = index < requests.length ? requests[index] : null;
            if (request != null && request.progress == requests[0].progress) {
                hints.watch(request.operation, index);
                found = isReady(request) ? index : -1;
            }
        }
        return found >= 0;
    }

    private static boolean isReady(Request request) {
        return !request.isCollected && request.hasEnded();
    }
}
