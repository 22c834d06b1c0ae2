package io.tutti.internal.tracing.report;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;

/** Gathers the calls of each collective on one communicator or window, and finds who came late. */
final class CollectiveMatcher {
    private final Map<Integer, Deque<Part>> queues = new LinkedHashMap<>();
    private final Waits waits;
    private final boolean allTraced;
    private int present;
    private long mismatched;

    /** Whose arrival a member needs before it can leave. */
    enum Needs {
        EVERYONE,
        ROOT,
        ROOT_NEEDS_EVERYONE,
        LOWER_RANKS,
        NOBODY
    }

    /** One member's part in a collective. A bystander is in the root's group of an intercommunicator. */
    record Part(int operation, Needs needs, boolean isRoot, boolean isBystander, EventTime start, EventTime end) {}

    /** {@code members} are ranks of the job, in the order of the communicator. */
    CollectiveMatcher(List<Integer> members, Waits waits, IntPredicate isTraced) {
        allTraced = members.stream().allMatch(isTraced::test);
        this.waits = waits;
        members.forEach(member -> queues.put(member, new ArrayDeque<>(1)));
    }

    /** The parts of a rank must come in the order of their starts. */
    void add(Part part) {
        Deque<Part> queue = queues.get(part.start.rank());
        if (queue == null || !allTraced) {
            mismatched++;
            return;
        }
        present += queue.isEmpty() ? 1 : 0;
        queue.add(part);
        while (present == queues.size()) {
            meet(queues.values().stream().map(Deque::getFirst).toList());
        }
    }

    /** The number of calls whose partners are not all in the trace. */
    long incomplete() {
        return mismatched + queues.values().stream().mapToLong(Deque::size).sum();
    }

    private void meet(List<Part> parts) {
        Part last = Collections.max(parts, Comparator.comparingLong(part -> part.start.arrival()));
        // If the last member paused its measurement, the others may be at collectives that it did not record.
        List<Part> stale = last.start.timeline().pauses.isEmpty() || last.needs != Needs.EVERYONE
                ? List.of()
                : parts.stream()
                        .filter(part -> part.end.time() < last.start.arrival())
                        .toList();
        if (stale.isEmpty() && parts.stream().allMatch(part -> part.operation == last.operation)) {
            blame(parts.stream().filter(part -> !part.isBystander).toList());
        } else {
            mismatched += stale.isEmpty() ? parts.size() : stale.size();
        }
        for (Part part : stale.isEmpty() ? parts : stale) {
            Deque<Part> queue = Objects.requireNonNull(queues.get(part.start.rank()));
            queue.removeFirst();
            present -= queue.isEmpty() ? 1 : 0;
        }
    }

    private void blame(List<Part> parts) {
        EventTime last = null;
        EventTime root = null;
        for (Part part : parts) {
            last = last == null || part.start.arrival() > last.arrival() ? part.start : last;
            root = part.isRoot ? part.start : root;
            Span call = part.end.call();
            if (call != null) {
                call.hasMetAllMembers = true;
            }
            if (part.needs == Needs.LOWER_RANKS) {
                waits.blame(part.end, last, Cause.LATE_AT_COLLECTIVE);
            }
        }
        for (Part part : parts) {
            EventTime late =
                    switch (part.needs) {
                        case EVERYONE -> last;
                        case ROOT -> root;
                        case ROOT_NEEDS_EVERYONE -> part.isRoot ? last : null;
                        case LOWER_RANKS, NOBODY -> null;
                    };
            if (late != null) {
                waits.blame(part.end, late, Cause.LATE_AT_COLLECTIVE);
            }
        }
    }
}
