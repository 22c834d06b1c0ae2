package io.tutti.internal.tracing.report;

/** Why a call waited. The page knows these by their ordinals. */
enum Cause {
    LATE_SENDER,
    LATE_RECEIVER,
    LATE_AT_COLLECTIVE
}
