package io.tutti.internal.tracing.report;

/** The stretch of the run that the timeline shows. It ends early once it is full, which bounds memory and the page. */
final class Excerpt {
    final long from;
    private long to = Long.MAX_VALUE;
    private long room;

    /** {@code room} counts spans and messages. */
    Excerpt(long from, long room) {
        this.from = from;
        this.room = room;
    }

    /** Whether to keep something that has just ended. */
    boolean admit(long start, long end) {
        if (end < from || start >= to) {
            return false;
        }
        if (--room == 0) {
            to = end;
        }
        return true;
    }

    long to(long endOfTrace) {
        return Math.min(to, endOfTrace);
    }
}
