package io.tutti.internal.runtime.messaging;

/**
 * Bounds the memory that one peer's eager messages can take while they wait for their receives. Without credit a send
 * becomes a rendezvous, so its envelope still gets through and the sender keeps the payload.
 */
final class Credit {
    /** What the bookkeeping of a waiting message takes, roughly. */
    private static final int OVERHEAD = 256;

    private static final long BYTES_FOR_ALL_PEERS = 128L * 1024 * 1024;
    private static final long MIN_WINDOW = 256L * 1024;
    private static final long MAX_WINDOW = 8L * 1024 * 1024;

    final long window;
    long available;

    /** The least that was available just before a refund, since a tool last reset it. */
    long low = Long.MAX_VALUE;

    private long owed;

    Credit(int jobSize) {
        window = Math.max(MIN_WINDOW, Math.min(MAX_WINDOW, BYTES_FOR_ALL_PEERS / jobSize));
        available = window;
    }

    static long costOf(long length) {
        return length + OVERHEAD;
    }

    boolean covers(long length) {
        return costOf(length) <= available;
    }

    void spend(long length) {
        available -= costOf(length);
    }

    void refund(long bytes) {
        low = Math.min(low, available);
        available += bytes;
    }

    /** Notes that a message from the peer has been received, and returns the bytes to refund to it now, if any. */
    long release(long length) {
        owed += costOf(length);
        if (owed < window / 8) {
            return 0;
        }
        long refund = owed;
        owed = 0;
        return refund;
    }
}
