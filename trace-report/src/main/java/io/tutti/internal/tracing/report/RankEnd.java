package io.tutti.internal.tracing.report;

import io.tutti.internal.tracing.format.RankStatus.Ending;

/** How and when a rank ended, if it did not close. The time is in nanoseconds since the start of the trace. */
record RankEnd(Ending how, long time) {

    /** Whether the rank is gone, as opposed to only its events. */
    boolean isEarly() {
        return how != Ending.RECORDING_FAILED;
    }
}
