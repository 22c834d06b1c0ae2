package io.tutti.internal.rma;

/** What one rank of a window tells another. The receiver's {@link Control} block counts each kind by sender. */
enum Notice {
    FENCE("the fence"),
    POST("its post"),
    COMPLETE("its complete"),
    CLOSE("its close");

    /** What the sender has come to, for error messages. */
    final String event;

    Notice(String event) {
        this.event = event;
    }
}
