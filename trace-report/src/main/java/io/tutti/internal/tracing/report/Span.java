package io.tutti.internal.tracing.report;

/** One visit of a thread to a call or to a user's region. Times are nanoseconds since the start of the trace. */
final class Span {
    private static final long OPEN = Long.MAX_VALUE;

    final Lane lane;
    final int region;
    final long start;
    long end = OPEN;
    long inChildren;
    long bytes;

    // A call waits from its start until the last of the ranks that it needs shows up.
    long waitedUntil;
    int culprit;
    Cause cause = Cause.LATE_SENDER;

    Span(Lane lane, int region, long start) {
        this.lane = lane;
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
