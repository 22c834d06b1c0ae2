package io.tutti.internal.transport;

import io.aeron.driver.CongestionControl;
import java.net.InetSocketAddress;

/**
 * How far one sender may run ahead of its receiver. The window doubles in each round trip until the first loss, which
 * halves it. From then on a loss takes three tenths from it, and a round trip without one adds a datagram. It never
 * exceeds the sender's {@linkplain SocketShares share of the socket}.
 */
final class ReceiveWindow implements CongestionControl {
    private static final int INITIAL_LENGTH = 32 * 1024;
    private static final int MIN_DATAGRAMS = 4;

    /** A sender that has sent this much at once counts as a bulk sender for a while. */
    private static final int BULK_LENGTH = 1024;

    private static final long BULK_NS = 50_000_000;

    private final SocketShares shares;
    private final Route route;
    private final int maxLength;
    private final Runnable beforeStatus;
    private final Runnable onClosed;

    private int length;
    private long congestionLength;
    private boolean hasHadLoss;

    /** Losses before this position belong to the congestion that has been answered already. */
    private long recoveryEnd;

    private boolean isBulk;
    private boolean hasNewBulk;
    private long lastBulkNs;
    private boolean isStatusAsked;
    private boolean isStatusDue = true;

    ReceiveWindow(SocketShares shares, Route route, int termLength, Runnable beforeStatus, Runnable onClosed) {
        this.beforeStatus = beforeStatus;
        this.shares = shares;
        this.route = route;
        this.onClosed = onClosed;
        maxLength = termLength / 2;
        congestionLength = INITIAL_LENGTH;
        shares.addSenders(1);
        length = allowedLength();
    }

    int length() {
        return length;
    }

    void onData(int bytes) {
        hasNewBulk |= bytes >= BULK_LENGTH;
    }

    void askForStatus() {
        isStatusAsked = true;
    }

    /** Whether the sender needs the status that Aeron offers. Aeron also repeats it on a timer. */
    boolean takeStatusDue() {
        boolean wasDue = isStatusDue;
        isStatusDue = false;
        return wasDue;
    }

    @Override
    public long onTrackRebuild(
            long nowNs,
            long consumed,
            long lastStatus,
            long highest,
            long rebuiltFrom,
            long rebuiltTo,
            boolean isLoss) {
        lastBulkNs = hasNewBulk ? nowNs : lastBulkNs;
        setBulk(hasNewBulk || (isBulk && nowNs - lastBulkNs < BULK_NS));
        hasNewBulk = false;
        boolean isCongested = isLoss && rebuiltTo >= recoveryEnd;
        boolean isDue = isStatusAsked || isCongested || consumed - lastStatus > CongestionControl.threshold(length);
        if (isCongested) {
            recoveryEnd = lastStatus + length;
            congestionLength = Math.max(MIN_DATAGRAMS * route.mtu.widest, length / 10 * (hasHadLoss ? 7 : 5));
            hasHadLoss = true;
        } else if (isDue && consumed >= recoveryEnd) {
            grow(consumed - lastStatus);
        }
        int allowed = allowedLength();
        isDue |= allowed < length / 4 * 3 || allowed > 2 * length;
        if (isDue) {
            beforeStatus.run();
            length = allowed;
            isStatusAsked = false;
            isStatusDue = true;
        }
        return CongestionControl.packOutcome(length, isDue);
    }

    private void grow(long arrived) {
        long increase = hasHadLoss ? arrived * route.mtu.widest / congestionLength : arrived;
        congestionLength = Math.min(maxLength, congestionLength + increase);
    }

    private int allowedLength() {
        long allowed = Math.max(route.minWindow(), Math.min(congestionLength, shares.shareOf(isBulk)));
        return (int) Math.min(maxLength, allowed);
    }

    private void setBulk(boolean now) {
        if (now != isBulk) {
            isBulk = now;
            shares.addBulkSenders(now ? 1 : -1);
        }
    }

    @Override
    public int initialWindowLength() {
        return length;
    }

    @Override
    public int maxWindowLength() {
        return maxLength;
    }

    @Override
    public boolean shouldMeasureRtt(long nowNs) {
        return false;
    }

    @Override
    public void onRttMeasurementSent(long nowNs) {}

    @Override
    public void onRttMeasurement(long nowNs, long rttNs, InetSocketAddress source) {}

    @Override
    public void close() {
        setBulk(false);
        shares.addSenders(-1);
        onClosed.run();
    }
}
