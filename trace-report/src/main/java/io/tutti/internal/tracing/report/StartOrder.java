package io.tutti.internal.tracing.report;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Passes on a rank's receives, or its collectives, in the order of their starts. That is the order in which MPI matches
 * them, but the trace tells what they were only when they end, which may be in another order.
 */
final class StartOrder {
    /** An operation that this many later ones have overtaken no longer holds them back. */
    private static final int PATIENCE = 100_000;

    private final Deque<Started> queue = new ArrayDeque<>();
    private final Long2ObjectHashMap<Started> byRequest = new Long2ObjectHashMap<>();

    private static final class Started {
        final EventTime start;
        boolean queued = true;

        @Nullable
        Consumer<EventTime> action;

        Started(EventTime start) {
            this.start = start;
        }
    }

    void start(long request, EventTime start) {
        // A persistent request that was freed while active may be followed by another of its number.
        cancel(request);
        Started started = new Started(start);
        byRequest.put(request, started);
        queue.add(started);
    }

    /** Calls {@code action} with the operation's start when its turn comes. One with no start began at {@code end}. */
    void end(long request, EventTime end, Consumer<EventTime> action) {
        Started started = byRequest.remove(request);
        if (started == null) {
            add(end, action);
        } else if (started.queued) {
            started.action = action;
            drain(PATIENCE);
        } else {
            action.accept(started.start);
        }
    }

    /** Adds a blocking operation. */
    void add(EventTime moment, Consumer<EventTime> action) {
        Started started = new Started(moment);
        started.action = action;
        queue.add(started);
        drain(PATIENCE);
    }

    void cancel(long request) {
        Started started = byRequest.remove(request);
        if (started != null) {
            started.action = unused -> {};
            drain(PATIENCE);
        }
    }

    void finish() {
        drain(0);
    }

    private void drain(int patience) {
        while (!queue.isEmpty() && (queue.getFirst().action != null || queue.size() > patience)) {
            Started next = queue.removeFirst();
            next.queued = false;
            if (next.action != null) {
                next.action.accept(next.start);
            }
        }
    }
}
