package io.tutti.internal.api;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Pairs the partitioned sends and receives of a communicator. The n-th send that was described for a peer and tag goes
 * with the n-th such receive, in whatever order they are started, because both use the n-th of a series of contexts.
 */
final class PartitionPairing {
    private record Route(boolean isSend, int peer, int tag) {}

    private final long id;
    private final Map<Route, Integer> counts = new HashMap<>();

    PartitionPairing(long id) {
        this.id = id;
    }

    synchronized long next(boolean isSend, int peer, int tag) {
        return context(counts.merge(new Route(isSend, peer, tag), 1, Integer::sum));
    }

    /** All contexts that were handed out. */
    synchronized LongStream contexts() {
        return IntStream.rangeClosed(1, counts.values().stream().reduce(0, Math::max))
                .mapToLong(this::context);
    }

    private long context(int number) {
        return ContextIds.inSeries(id + ContextIds.PARTITIONED, number) + ContextIds.PARTITIONED;
    }
}
