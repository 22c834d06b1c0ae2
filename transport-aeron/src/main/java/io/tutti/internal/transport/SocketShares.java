package io.tutti.internal.transport;

/** Divides a socket's receive buffer among the senders, so that their windows together fit it. */
final class SocketShares {
    private final int bufferLength;
    private int senders;
    private int bulkSenders;

    SocketShares(int bufferLength) {
        this.bufferLength = bufferLength;
    }

    /** All senders share a quarter, and those that are sending long frames share the rest. */
    int shareOf(boolean isBulk) {
        int common = bufferLength / 4 / senders;
        return isBulk ? common + bufferLength / 4 * 3 / bulkSenders : common;
    }

    void addSenders(int change) {
        senders += change;
    }

    void addBulkSenders(int change) {
        bulkSenders += change;
    }
}
