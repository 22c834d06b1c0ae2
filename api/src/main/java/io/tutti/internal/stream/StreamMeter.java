package io.tutti.internal.stream;

/** What the streams of one name have done on this rank. Their ends tell it of batches, not of each element. */
public final class StreamMeter {
    private long sent;
    private long received;
    private long sendBacklog;
    private long receiveBacklogBytes;
    private int blockedSenders;
    private long blockedNs;
    private long blockedSinceNs;

    StreamMeter() {}

    /** Takes changes: in the elements sent, in those queued, and in the number of senders that lack credit. */
    synchronized void onSenderStep(long moreSent, long moreQueued, int moreBlocked) {
        sent += moreSent;
        sendBacklog += moreQueued;
        if (moreBlocked != 0) {
            long nowNs = System.nanoTime();
            blockedNs = blockedNsAt(nowNs);
            blockedSinceNs = nowNs;
            blockedSenders += moreBlocked;
        }
    }

    synchronized void onReceiverBatch(long moreReceived, long moreWaitingBytes) {
        received += moreReceived;
        receiveBacklogBytes += moreWaitingBytes;
    }

    public synchronized long sent() {
        return sent;
    }

    public synchronized long received() {
        return received;
    }

    public synchronized long sendBacklog() {
        return sendBacklog;
    }

    public synchronized long receiveBacklogBytes() {
        return receiveBacklogBytes;
    }

    /** With the waits that still last, since a stream that is stuck is what one looks for. */
    public synchronized long blockedNs() {
        return blockedNsAt(System.nanoTime());
    }

    private long blockedNsAt(long nowNs) {
        return blockedNs + blockedSenders * (nowNs - blockedSinceNs);
    }
}
