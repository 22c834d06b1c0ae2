package io.tutti.internal.tracing.report;

/** One visit of a thread to a call or to a user's region. Times are nanoseconds since the start of the trace. */
final class Span {
    private static final long OPEN = Long.MAX_VALUE;

    final ThreadTimeline timeline;
    final int region;
    final long start;
    long end = OPEN;
    long inChildren;
    long bytes;

    /** Whether its end is only that of its rank, or of the trace. */
    boolean isNeverLeft;

    /** Whether it ended a collective that all members took part in. */
    boolean hasMetAllMembers;

    // A call waits from its start until the last of the ranks that it needs shows up.
    long waitedUntil;
    int culprit;
    int culpritLane;
    Cause cause = Cause.LATE_SENDER;

    Span(ThreadTimeline timeline, int region, long start) {
        this.timeline = timeline;
        this.region = region;
        this.start = start;
        this.waitedUntil = start;
    }

    boolean hasEnded() {
        return end != OPEN;
    }

    long length() {
        return end - start;
    }

    long waited() {
        return Math.min(waitedUntil, end) - start;
    }
}
