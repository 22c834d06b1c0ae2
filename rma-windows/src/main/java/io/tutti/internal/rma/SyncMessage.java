package io.tutti.internal.rma;

/** What one rank of a window tells another. The receiver's {@link SyncState} block counts each kind by sender. */
enum SyncMessage {
    FENCE("the fence"),
    POST("its post"),
    COMPLETE("its complete"),
    CLOSE("its close");

    /** What the sender has come to, for error messages. */
    final String event;

    SyncMessage(String event) {
        this.event = event;
    }
}
