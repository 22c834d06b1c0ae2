package io.tutti.internal.tracing.report;

/** Why a call waited. */
enum Cause {
    LATE_SENDER(0),
    LATE_RECEIVER(1),
    LATE_AT_COLLECTIVE(2),
    /** The wait did not end, or ended in a failure. */
    NEVER_CAME(3);

    /** Its place in the page's list of causes. */
    final int code;

    Cause(int code) {
        this.code = code;
    }
}
