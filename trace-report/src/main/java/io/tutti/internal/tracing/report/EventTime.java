package io.tutti.internal.tracing.report;

import org.jspecify.annotations.Nullable;

/** When an event happened, on which thread, and in which call if in any. */
record EventTime(
        ThreadTimeline timeline, long time, @Nullable Span call) {

    int rank() {
        return timeline.rank;
    }

    /** When the thread set out to do this. */
    long arrival() {
        return call == null ? time : call.start;
    }

    void count(long bytes) {
        if (call != null) {
            call.bytes += bytes;
        }
    }
}
