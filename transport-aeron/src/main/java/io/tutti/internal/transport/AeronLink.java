package io.tutti.internal.transport;

import io.aeron.ChannelUriStringBuilder;
import io.aeron.ExclusivePublication;
import io.aeron.Publication;
import io.aeron.logbuffer.BufferClaim;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * An Aeron publication to one peer, opened by its first frame.
 *
 * <p>A published frame is only in the local log, and dies with the local driver. To learn that it has arrived, the link
 * asks the peer for a receipt. Aeron's reserved header field tells these messages from frames.
 */
final class AeronLink implements Link {
    static final long FRAME = 0;
    static final long RECEIPT_REQUEST = 1;
    static final long RECEIPT = 2;

    private static final int MAX_FRAGMENTED_LENGTH = 64 * 1024;

    /** Aeron does not take a session twice. This step keeps a link's sessions far from those of other ranks. */
    private static final int SESSION_STEP = 0x9E3779B9;

    private final AeronDriver driver;
    private final int peer;
    private final ChannelUriStringBuilder channel;
    private final int stream;
    private final long deadlineNs;
    private final Runnable onLost;
    private final int maxPayloadLength;
    private final int maxFrameLength;
    private final BufferClaim claim = new BufferClaim();

    /** Holds a frame that is longer than the MTU, since Aeron fragments only what it copies. */
    private final UnsafeBuffer staging = new UnsafeBuffer(0, 0);

    private @Nullable ExclusivePublication publication;
    private int releases;
    private int stagedLength;
    private long openedNs;
    private boolean hasConnected;
    private boolean isLost;
    private boolean hasUnconfirmedFrames;
    private boolean awaitsReceipt;
    private boolean owesReceipt;

    AeronLink(
            AeronDriver driver,
            int peer,
            ChannelUriStringBuilder channel,
            int stream,
            Duration deadline,
            Runnable onLost) {
        this.driver = driver;
        this.peer = peer;
        this.channel = channel;
        this.stream = stream;
        this.deadlineNs = deadline.toNanos();
        this.onLost = onLost;
        maxPayloadLength = driver.mtu() - AeronDriver.HEADER_LENGTH;
        maxFrameLength = Math.max(maxPayloadLength, Math.min(MAX_FRAGMENTED_LENGTH, driver.termLength / 8));
    }

    @Override
    public int maxFrameLength() {
        return maxFrameLength;
    }

    @Override
    public int bulkFrameLength() {
        return maxPayloadLength;
    }

    @Override
    public long claim(int length) {
        if (length > maxPayloadLength) {
            return stage(length);
        }
        return tryClaim(length) ? claim.buffer().addressOffset() + claim.offset() : FULL;
    }

    private boolean tryClaim(int length) {
        long result;
        do {
            result = publication().tryClaim(length, claim);
        } while (result == Publication.ADMIN_ACTION);
        if (result < 0) {
            onRefused();
            return false;
        }
        onAccepted();
        return true;
    }

    private long stage(int length) {
        // Twice the length, since the end of a term may have to be padded first: then the offer cannot fail.
        if (publication().availableWindow() <= 2L * length) {
            onRefused();
            return FULL;
        }
        if (staging.capacity() == 0) {
            staging.wrap(ByteBuffer.allocateDirect(maxFrameLength));
        }
        onAccepted();
        stagedLength = length;
        return staging.addressOffset();
    }

    @Override
    public void commit() {
        hasUnconfirmedFrames = true;
        commitWithoutReceipt();
    }

    @Override
    public void commitWithoutReceipt() {
        if (stagedLength == 0) {
            claim.reservedValue(FRAME).commit();
        } else {
            offerStaged();
        }
        driver.onPublished(peer);
    }

    private void offerStaged() {
        long result;
        do {
            result = publication().offer(staging, 0, stagedLength);
        } while (result == Publication.ADMIN_ACTION);
        stagedLength = 0;
        if (result < 0) {
            lose();
        }
    }

    @Override
    public boolean isDrained() {
        if (hasUnconfirmedFrames && !awaitsReceipt && signal(RECEIPT_REQUEST)) {
            hasUnconfirmedFrames = false;
            awaitsReceipt = true;
        }
        boolean isDrained = !hasUnconfirmedFrames && !awaitsReceipt;
        if (!isDrained) {
            checkConnection();
        }
        return isDrained;
    }

    @Override
    public void waiveReceipt() {
        hasUnconfirmedFrames = false;
        awaitsReceipt = false;
    }

    @Override
    public void release() {
        waiveReceipt();
        if (publication != null) {
            endStream();
            publication.close();
            publication = null;
            channel.sessionId(channel.initialTermId() + ++releases * SESSION_STEP);
            staging.wrap(0, 0);
            hasConnected = false;
            owesReceipt = false;
        }
    }

    /** Tells the peer that no frame follows, so that it need not keep its log until the deadline. */
    void endStream() {
        if (publication != null && hasConnected) {
            driver.endStream(channel.endpoint());
        }
    }

    @Override
    public long retransmits() {
        return driver.retransmits(channel.endpoint());
    }

    void onReceiptRequest() {
        owesReceipt = true;
    }

    /** Returns false if it has to be tried again. */
    boolean sendReceipt() {
        owesReceipt = owesReceipt && !isLost && !signal(RECEIPT);
        return !owesReceipt;
    }

    void onReceipt() {
        awaitsReceipt = false;
    }

    private boolean signal(long kind) {
        if (!tryClaim(0)) {
            return false;
        }
        claim.reservedValue(kind).commit();
        driver.onPublished(peer);
        driver.flush();
        return true;
    }

    private void onAccepted() {
        if (!hasConnected) {
            hasConnected = true;
            driver.onConnected(peer);
        }
    }

    private void onRefused() {
        driver.onBackPressure();
        checkConnection();
    }

    /** To Aeron a peer that is not yet there and one that is gone look alike. */
    private void checkConnection() {
        if (!publication().isConnected() && (hasConnected || driver.clock.nanoTime() - openedNs > deadlineNs)) {
            lose();
        }
    }

    private void lose() {
        if (!isLost) {
            isLost = true;
            onLost.run();
        }
    }

    private ExclusivePublication publication() {
        if (publication == null) {
            publication = Daemons.shielded(() -> driver.client().addExclusivePublication(channel.build(), stream));
            openedNs = driver.clock.nanoTime();
        }
        return publication;
    }
}
