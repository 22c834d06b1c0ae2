package io.tutti.internal.transport;

import static io.aeron.protocol.DataHeaderFlyweight.HEADER_LENGTH;

import io.aeron.ExclusivePublication;
import io.aeron.Publication;
import io.aeron.logbuffer.BufferClaim;
import io.aeron.logbuffer.FrameDescriptor;
import io.aeron.logbuffer.LogBufferDescriptor;
import org.agrona.BitUtil;
import org.agrona.CloseHelper;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;

/**
 * An Aeron publication to one peer, opened by its first frame. Its stream is the peer's number, and its initial term id
 * is the sender's.
 *
 * <p>A published frame is only in the local log, and dies with the local driver. To learn that it has arrived, the link
 * asks the peer for a receipt. Aeron's reserved header field tells these messages from frames.
 */
final class AeronLink implements Link {
    static final long FRAME = 0;
    static final long RECEIPT_REQUEST = 1;
    static final long RECEIPT = 2;

    /** A part of a frame, which goes on in the next. Aeron's own fragments cannot be written one by one. */
    static final long FRAGMENT = 3;

    /** Aeron does not take a session twice. This step keeps a link's sessions far from those of other ranks. */
    private static final int SESSION_STEP = 0x9E3779B9;

    /** For the frames that come from the peer. */
    final Reassembly reassembly = new Reassembly();

    private final AeronTransport transport;
    private final AeronDriver driver;
    private final Destination destination;
    private final int peer;

    private @Nullable Open open;
    private int releases;
    private boolean isLost;
    private boolean hasUnconfirmedFrames;
    private boolean awaitsReceipt;
    private boolean owesReceipt;

    /** What only an open link holds. */
    private static final class Open {
        final ExclusivePublication publication;
        final Reservation reservation;
        final long sinceNs;
        final BufferClaim claim = new BufferClaim();
        final StagedFrame staged = new StagedFrame();
        final long termsLength;
        boolean hasConnected;

        /** Where the log's terms begin, which is where its first frame was. */
        long terms;

        Open(ExclusivePublication publication, Reservation reservation, long sinceNs) {
            this.publication = publication;
            this.reservation = reservation;
            this.sinceNs = sinceNs;
            termsLength = (long) LogBufferDescriptor.PARTITION_COUNT * publication.termBufferLength();
        }

        /** Keeps Aeron from taking what an earlier lap has left for the next frame, even if it is not zeroed. */
        void markEnd(long address) {
            UnsafeApi.putInt(address == terms + termsLength ? terms : address, 0);
        }
    }

    AeronLink(AeronTransport transport, AeronDriver driver, int peer, Destination destination) {
        this.transport = transport;
        this.driver = driver;
        this.peer = peer;
        this.destination = destination;
    }

    @Override
    public int bulkFrameLength() {
        return Math.min(open().publication.maxPayloadLength(), destination.maxFragmentLength() - HEADER_LENGTH);
    }

    @Override
    public int batchLength() {
        return destination.batchLength();
    }

    @Override
    public long claim(int length) {
        int fragmentLength = bulkFrameLength();
        if (length <= fragmentLength) {
            return claimFragment(open(), length);
        }
        // Aeron takes a fragment if it starts within the limit. The end of a term may have to be padded first.
        int lastStart = (length - 1) / fragmentLength * (fragmentLength + HEADER_LENGTH);
        if (open().publication.availableWindow() <= lastStart + fragmentLength + HEADER_LENGTH) {
            onRefused();
            return FULL;
        }
        return open().staged.claim(length);
    }

    private long claimFragment(Open link, int length) {
        long result;
        do {
            if (!link.reservation.isComplete()) {
                link.reservation.cover(link.publication.position() + length + 3L * HEADER_LENGTH);
            }
            result = link.publication.tryClaim(length, link.claim);
        } while (result == Publication.ADMIN_ACTION && onPadded(link));
        if (result < 0) {
            onRefused();
            return FULL;
        }
        long address = link.claim.buffer().addressOffset();
        if (!link.hasConnected) {
            link.hasConnected = true;
            link.terms = address;
            destination.onConnected();
        }
        link.markEnd(address + BitUtil.align(HEADER_LENGTH + length, FrameDescriptor.FRAME_ALIGNMENT));
        return address + HEADER_LENGTH;
    }

    /** The padding must travel even if the frame after it is refused. */
    private boolean onPadded(Open link) {
        link.markEnd(link.terms + link.publication.position() % link.termsLength);
        destination.onPublished();
        return true;
    }

    @Override
    public void commit() {
        hasUnconfirmedFrames = true;
        commitWithoutReceipt();
    }

    @Override
    public void commitWithoutReceipt() {
        Open link = open();
        if (link.staged.remaining() == 0) {
            link.claim.reservedValue(FRAME).commit();
        } else {
            commitStaged(link);
        }
        destination.onPublished();
    }

    private void commitStaged(Open link) {
        int fragmentLength = bulkFrameLength();
        while (link.staged.remaining() > 0) {
            int length = Math.min(fragmentLength, link.staged.remaining());
            link.staged.moveTo(claimFragment(link, length), length);
            link.claim
                    .reservedValue(link.staged.remaining() > 0 ? FRAGMENT : FRAME)
                    .commit();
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
        if (open != null) {
            // Aeron would wait for ever to send the rest to a peer that has gone.
            if (destination.endStream(open.publication.position())) {
                open.publication.close();
            } else {
                open.publication.revoke();
            }
            open = null;
            releases++;
            owesReceipt = false;
        }
    }

    @Override
    public void close() {
        release();
        destination.onPeerGone();
    }

    @Override
    public boolean awaitsAnswer() {
        return destination.awaitsAnswer();
    }

    @Override
    public String diagnosis() {
        return destination.diagnosis();
    }

    @Override
    public long retransmits() {
        return destination.retransmits();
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
        if (claimFragment(open(), 0) == FULL) {
            return false;
        }
        open().claim.reservedValue(kind).commit();
        destination.onPublished();
        driver.flush();
        return true;
    }

    private void onRefused() {
        driver.onBackPressure();
        checkConnection();
    }

    /** To Aeron a peer that is not yet there and one that is gone look alike. */
    private void checkConnection() {
        Open link = open();
        if (!isLost
                && !link.publication.isConnected()
                && (link.hasConnected
                        || driver.clock.nanoTime() - link.sinceNs
                                > transport.plan.deadline().toNanos())) {
            isLost = true;
            transport.onLost(peer);
        }
    }

    private Open open() {
        if (open == null) {
            open = Daemons.shielded(this::addPublication);
            destination.onOpened(open.publication.sessionId());
        }
        return open;
    }

    private Open addPublication() {
        int self = transport.plan.rank();
        int termLength = destination.termLength();
        String channel = driver.channel()
                .sessionId(self + releases * SESSION_STEP)
                .initialPosition(0, self, termLength)
                .mtu(destination.mtu(termLength))
                .build();
        driver.files.prepareLog();
        ExclusivePublication publication = driver.client().addExclusivePublication(channel, peer);
        CloseHelper.close(AeronInternals.fileOf(publication));
        return new Open(
                publication,
                driver.files.publication(publication.registrationId(), termLength),
                driver.clock.nanoTime());
    }
}
