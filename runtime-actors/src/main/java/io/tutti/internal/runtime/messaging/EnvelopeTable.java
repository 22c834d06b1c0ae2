package io.tutti.internal.runtime.messaging;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Queues of items, hashed by context, peer and tag. Adding, finding the oldest and removing any item take constant
 * time, and allocate nothing once the table has grown.
 */
final class EnvelopeTable<T> {
    private static final int MAX_SPARE_LINES = 1024;
    private static final long SPREAD = 0x9E3779B97F4A7C15L;

    /** An item's place in one queue. The item keeps it, and uses it again. */
    static final class Place<T> {
        private final T item;
        private @Nullable Line<T> line;
        private @Nullable Place<T> previous;
        private @Nullable Place<T> next;

        Place(T item) {
            this.item = item;
        }

        boolean isQueued() {
            return line != null;
        }
    }

    private static final class Line<T> {
        long context;
        int peer;
        int tag;

        @Nullable
        Place<T> first;

        @Nullable
        Place<T> last;

        @Nullable
        Line<T> nextInBucket;
    }

    private final Queue<Line<T>> spareLines = new ArrayDeque<>();
    private @Nullable Line<T>[] buckets = newBuckets(64);
    private int lineCount;

    boolean isEmpty() {
        return lineCount == 0;
    }

    @Nullable
    T oldest(long context, int peer, int tag) {
        Line<T> line = find(context, peer, tag);
        return line == null || line.first == null ? null : line.first.item;
    }

    void add(long context, int peer, int tag, Place<T> place) {
        Line<T> line = find(context, peer, tag);
        if (line == null) {
            line = open(context, peer, tag);
        }
        place.line = line;
        place.previous = line.last;
        if (line.last == null) {
            line.first = place;
        } else {
            line.last.next = place;
        }
        line.last = place;
    }

    void remove(Place<T> place) {
        Line<T> line = Objects.requireNonNull(place.line);
        if (place.previous == null) {
            line.first = place.next;
        } else {
            place.previous.next = place.next;
        }
        if (place.next == null) {
            line.last = place.previous;
        } else {
            place.next.previous = place.previous;
        }
        place.line = null;
        place.previous = null;
        place.next = null;
        if (line.first == null) {
            close(line);
        }
    }

    /** A copy of all items, in no particular order. */
    List<T> items() {
        List<T> items = new ArrayList<>();
        for (Line<T> head : buckets) {
            for (Line<T> line = head; line != null; line = line.nextInBucket) {
                for (Place<T> place = line.first; place != null; place = place.next) {
                    items.add(place.item);
                }
            }
        }
        return items;
    }

    private @Nullable Line<T> find(long context, int peer, int tag) {
        Line<T> line = buckets[bucketOf(context, peer, tag)];
        while (line != null && (line.context != context || line.peer != peer || line.tag != tag)) {
            line = line.nextInBucket;
        }
        return line;
    }

    private Line<T> open(long context, int peer, int tag) {
        if (++lineCount > buckets.length) {
            grow();
        }
        Line<T> line = spareLines.isEmpty() ? new Line<>() : spareLines.remove();
        line.context = context;
        line.peer = peer;
        line.tag = tag;
        insert(line);
        return line;
    }

    private void insert(Line<T> line) {
        int bucket = bucketOf(line.context, line.peer, line.tag);
        line.nextInBucket = buckets[bucket];
        buckets[bucket] = line;
    }

    private void close(Line<T> line) {
        int bucket = bucketOf(line.context, line.peer, line.tag);
        Line<T> before = Objects.requireNonNull(buckets[bucket]);
        if (before == line) {
            buckets[bucket] = line.nextInBucket;
        } else {
            while (before.nextInBucket != line) {
                before = Objects.requireNonNull(before.nextInBucket);
            }
            before.nextInBucket = line.nextInBucket;
        }
        line.nextInBucket = null;
        lineCount--;
        if (spareLines.size() < MAX_SPARE_LINES) {
            spareLines.add(line);
        }
    }

    private void grow() {
        @Nullable Line<T>[] old = buckets;
        buckets = newBuckets(2 * old.length);
        for (Line<T> head : old) {
            for (Line<T> line = head, next; line != null; line = next) {
                next = line.nextInBucket;
                insert(line);
            }
        }
    }

    private int bucketOf(long context, int peer, int tag) {
        // Contexts come in runs, as tags do, so they are spread out first.
        long hash = ((context * SPREAD) ^ ((long) peer << Integer.SIZE) ^ Integer.toUnsignedLong(tag)) * SPREAD;
        return (int) (hash >>> Long.numberOfLeadingZeros(buckets.length - 1L));
    }

    @SuppressWarnings("unchecked")
    private static <T> @Nullable Line<T>[] newBuckets(int count) {
        return (Line<T>[]) new Line<?>[count];
    }
}
