package io.tutti.internal.transport;

import io.aeron.driver.NetworkPublication;
import io.aeron.logbuffer.FrameDescriptor;
import io.aeron.protocol.DataHeaderFlyweight;
import io.aeron.protocol.HeaderFlyweight;
import io.aeron.protocol.NakFlyweight;
import io.aeron.protocol.SetupFlyweight;
import io.aeron.protocol.StatusMessageFlyweight;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * What goes with one Aeron publication over UDP: it keeps track of what has arrived, and sends again what has not.
 *
 * <p>Only a later datagram shows a receiver that one is missing. So a stream that falls idle with frames unconfirmed
 * sends <i>probes</i>, ever more rarely, which the receiver answers with its status and with a NAK if it has a gap. A
 * NAK names the last probe that had come. One that is older than a retransmission says nothing about it, so nothing is
 * sent again while it is merely on its way, however long the queues are. A stream whose frames have all arrived is
 * silent.
 */
final class OutboundStream {
    private static final long FIRST_PROBE_NS = 1_000_000;

    /** While a loss is being repaired, or the window is in use. */
    private static final long URGENT_PROBE_NS = 200_000;

    /** A peer that is slow to answer may be short of time, and many streams that probe it would add to that. */
    private static final long LAST_PROBE_NS = 1_000_000_000;

    private static final int PROBES_PER_DEADLINE = 16;

    /** So many retransmissions of a datagram are lost, while probes pass, before its length is blamed. */
    private static final int LOSSES_BEFORE_NARROWING = 3;

    /** A path counts as lossy until so many bytes have passed without a loss. */
    private static final int LOSSLESS_BYTES = 4 << 20;

    final Route route;
    final NetworkPublication publication;
    private final SendEndpoint endpoint;
    private final DatagramWriter writer;
    private final int self;
    private final DataHeaderFlyweight header = new DataHeaderFlyweight();

    /** Aeron's set-up frame, once it has been sent. */
    private byte @Nullable [] setup;

    private int termLength;
    private boolean isConnected;

    // Positions: the end of all that was sent, of all that has arrived, and of the last retransmission.
    private long sent;
    private long acknowledged;
    private long resentTo;

    private long resentFrom = -1;
    private int losses;
    private int lostLength;
    private int window;
    private long lossyUntil;
    private boolean isResending;

    private int probeNumber;
    private int probeAfterResending;
    private boolean wasActive;
    private long probeDelayNs;
    private long nextProbeNs;
    private long probesLeft;

    /** Whether the endpoint lists it among those with frames to send, and among those that wait for an answer. */
    boolean isListedUnsent;

    boolean isListedUnconfirmed;

    OutboundStream(
            Route route, NetworkPublication publication, SendEndpoint endpoint, DatagramWriter writer, int self) {
        this.route = route;
        this.publication = publication;
        this.endpoint = endpoint;
        this.writer = writer;
        this.self = self;
    }

    boolean isConnected() {
        return isConnected;
    }

    /** Whether the receiver has confirmed the set-up and all that was sent. */
    boolean isConfirmed() {
        return isConnected && acknowledged >= sent;
    }

    /** Whether the window is so full that the next status should be looked for. */
    boolean needsStatus() {
        return sent - acknowledged > window / 2;
    }

    long sentPosition() {
        return sent;
    }

    /** Takes what Aeron sends. Returns false if it must be offered again, because the socket's buffer is full. */
    boolean send(ByteBuffer frames) {
        header.wrap(frames, frames.position(), frames.remaining());
        if (Datagrams.isLogged(header, 0)) {
            return sendData(frames);
        }
        if (header.headerType() == HeaderFlyweight.HDR_TYPE_SETUP && setup == null) {
            setup = new byte[SetupFlyweight.HEADER_LENGTH];
            header.getBytes(0, setup);
            termLength = new SetupFlyweight(header).termLength();
            probe();
            onActive();
        } else if (header.headerType() == HeaderFlyweight.HDR_TYPE_DATA && DataHeaderFlyweight.isEndOfStream(header)) {
            sendEndOfStream();
        }
        return true;
    }

    private boolean sendData(ByteBuffer term) {
        int from = term.position();
        int to = term.limit();
        long termStart = positionOf(header.termId(), 0);
        if (isResending) {
            lostLength = lostLength > 0 ? lostLength : to - from;
            route.retransmits += (to - from - 1) / route.frameRoom() + 1;
            int reached = writer.sendFrames(route, term, from, to, true);
            resentTo = termStart + reached;
            return reached == to;
        }
        // An earlier offer may have been sent in part.
        int start = (int) Math.max(from, sent - termStart);
        int reached = writer.sendFrames(route, term, start, to, sent < lossyUntil);
        // Padding is only a header on the wire, and fills the rest of its term.
        boolean endsTerm = reached == to && writer.endsInPadding();
        sent = termStart + (endsTerm ? termLength : reached);
        endpoint.onSent(reached - start);
        onActive();
        return reached == to;
    }

    /** Gives Aeron's sender turns until it has no more to send. Returns whether it had any. */
    boolean sendPublished(long nowNs) {
        long before = sent;
        int bytes;
        do {
            bytes = AeronInternals.send(publication, nowNs);
        } while (bytes > 0);
        return sent > before;
    }

    private long positionOf(int termId, int termOffset) {
        return (long) (termId - self) * termLength + termOffset;
    }

    private void onActive() {
        wasActive = true;
        endpoint.awaitConfirmation(this);
    }

    /** Returns whether Aeron should see it. */
    boolean onStatus(StatusMessageFlyweight status) {
        long position = positionOf(status.consumptionTermId(), status.consumptionTermOffset());
        if (setup == null || position < acknowledged || position > sent) {
            return false;
        }
        isConnected = true;
        acknowledged = position;
        window = Math.min(termLength / 2, Math.max(route.minWindow(), status.receiverWindowLength()));
        status.receiverWindowLength(window);
        route.mtu.widenIfDue();
        // The link marks the end of its frames itself. This is further than Aeron can send before the next status.
        AeronInternals.markClean(publication, position + 2L * termLength);
        return true;
    }

    /** Returns false if the NAK makes no sense. */
    boolean onNak(NakFlyweight nak, int lastProbe) {
        int offset = nak.termOffset();
        if (offset < 0 || offset >= termLength || offset % FrameDescriptor.FRAME_ALIGNMENT != 0 || nak.length() <= 0) {
            return false;
        }
        long position = positionOf(nak.termId(), offset);
        if (position >= acknowledged && (position >= resentTo || lastProbe - probeAfterResending >= 0)) {
            losses = position == resentFrom ? losses + 1 : 0;
            if (losses == LOSSES_BEFORE_NARROWING) {
                losses = 0;
                route.mtu.narrowBelow(lostLength);
            }
            resentFrom = position;
            resend(nak.termId(), offset, Math.min(Math.min(nak.length(), window), termLength - offset));
        }
        return true;
    }

    private void resend(int termId, int offset, int length) {
        lossyUntil = sent + LOSSLESS_BYTES;
        lostLength = 0;
        isResending = true;
        publication.resend(termId, offset, length);
        isResending = false;
        // Only a fresh probe lets the receiver ask again, and it must not overtake the frames.
        probe();
        probeAfterResending = probeNumber;
        onActive();
    }

    /**
     * Call it often: it finds out here that the stream is idle, so that sending need not read the clock.
     *
     * @param deadlineNs twice this is how long it goes on without an answer
     * @return false if there is no need to call it again
     */
    boolean probeIfDue(long nowNs, long deadlineNs) {
        long lastDelayNs = Math.min(LAST_PROBE_NS, deadlineNs / PROBES_PER_DEADLINE);
        if (wasActive) {
            wasActive = false;
            probeDelayNs = isConnected && (needsStatus() || acknowledged < resentTo) ? URGENT_PROBE_NS : FIRST_PROBE_NS;
            nextProbeNs = nowNs + probeDelayNs;
            probesLeft = 2 * deadlineNs / lastDelayNs + Long.SIZE;
        } else if (!isConfirmed() && nowNs - nextProbeNs >= 0) {
            probe();
            probesLeft--;
            probeDelayNs = Math.min(lastDelayNs, 2 * probeDelayNs);
            nextProbeNs = nowNs + probeDelayNs;
        }
        return !isConfirmed() && probesLeft > 0;
    }

    /** How long it is until {@link #probeIfDue} has something to do. */
    long untilProbeNs(long nowNs) {
        if (isConfirmed()) {
            return Long.MAX_VALUE;
        }
        return wasActive ? FIRST_PROBE_NS : Math.max(1, nextProbeNs - nowNs);
    }

    private void probe() {
        if (isConnected) {
            sendHeartbeat(DataHeaderFlyweight.BEGIN_AND_END_FLAGS);
        } else if (setup != null) {
            writer.control.putBytes(0, setup);
            writer.sendControl(route, 0);
        }
    }

    /** Aeron would say so only after a second or two, and not at all if its driver closes before. */
    void sendEndOfStream() {
        if (setup != null) {
            sendHeartbeat(DataHeaderFlyweight.BEGIN_END_AND_EOS_FLAGS);
        }
    }

    private void sendHeartbeat(short flags) {
        header.wrap(writer.control);
        header.sessionId(publication.sessionId())
                .streamId(publication.streamId())
                .termId(self + (int) (sent / termLength))
                .termOffset((int) (sent % termLength))
                .reservedValue(0)
                .headerType(HeaderFlyweight.HDR_TYPE_DATA)
                .flags(flags)
                .version(HeaderFlyweight.CURRENT_VERSION)
                .frameLength(0);
        writer.sendControl(route, ++probeNumber);
    }
}
