package io.tutti.internal.tracing.report;

import java.util.Comparator;
import java.util.List;
import org.agrona.collections.Long2ObjectHashMap;

/** What went from each rank to each other. */
final class Traffic {
    private final Long2ObjectHashMap<Pair> pairs = new Long2ObjectHashMap<>();

    record Pair(int from, int to, Tally messages, Tally accesses) {}

    Pair between(int from, int to) {
        return pairs.computeIfAbsent((long) from << 32 | to, unused -> new Pair(from, to, new Tally(), new Tally()));
    }

    List<Pair> pairs() {
        return pairs.values().stream()
                .sorted(Comparator.comparingInt(Pair::from).thenComparingInt(Pair::to))
                .toList();
    }
}
