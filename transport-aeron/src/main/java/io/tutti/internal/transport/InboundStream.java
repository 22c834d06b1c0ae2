package io.tutti.internal.transport;

import io.aeron.Image;
import io.aeron.driver.CongestionControl;
import io.aeron.driver.PublicationImage;
import io.aeron.logbuffer.FragmentHandler;
import io.aeron.logbuffer.FrameDescriptor;
import io.aeron.protocol.DataHeaderFlyweight;
import java.nio.ByteOrder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What goes with one Aeron image over UDP: it decides when the {@link OutboundStream} needs an answer.
 *
 * <p>Frames that come in order are handed over from the datagram, and the image only moves on past them. So its log is
 * written, zeroed and given memory only for frames that have to wait, as behind a gap.
 */
final class InboundStream {
    final Route route;
    final int session;
    final ReceiveWindow window;
    private final int termLength;
    private final Reservation reservation;

    /** The client's and the driver's view of the log. Both are there before the first frame. */
    @Nullable
    Image image;

    @Nullable
    PublicationImage driverImage;

    /** Whether the endpoint lists it among those with frames to deliver. */
    boolean isListed;

    /** The end of the furthest frame that is known to have been sent. */
    private long highest;

    /** The end of the furthest frame that was written to the log, or is missing there. */
    private long loggedTo;

    private long lastStatus;
    private long lastNak = -1;
    private int lastProbe;
    private boolean hasNewProbe;

    InboundStream(
            Route route, int session, int termLength, SocketShares shares, Reservation reservation, Runnable onClosed) {
        this.route = route;
        this.session = session;
        this.termLength = termLength;
        window = new ReceiveWindow(shares, route, termLength, this::skipCleaning, onClosed);
        this.reservation = reservation;
    }

    /** Whether frames of this length could lie where their header says. */
    boolean holds(DataHeaderFlyweight frames, int logLength) {
        int offset = frames.termOffset();
        return offset >= 0
                && offset % FrameDescriptor.FRAME_ALIGNMENT == 0
                && offset < termLength
                && logLength <= termLength - offset
                && positionOf(frames) + logLength <= lastStatus + termLength;
    }

    /** Notes frames that have come. Returns whether they call for a status or a NAK. */
    boolean onData(DataHeaderFlyweight frames, int logLength) {
        long position = positionOf(frames);
        boolean isInOrder = position == highest;
        reach(position + logLength);
        window.onData(frames.capacity());
        return !isInOrder || highest - lastStatus > CongestionControl.threshold(window.length());
    }

    /** How far frames lie ahead of those that have been handed over; negative if they come a second time. */
    long distanceTo(DataHeaderFlyweight frames) {
        return positionOf(frames) - Objects.requireNonNull(image).position();
    }

    /** Hands over the very next frames from where they lie, and returns their number. */
    int bypassLog(DataHeaderFlyweight frames, int logLength, AeronDriver.FragmentListener listener) {
        long end = positionOf(frames) + logLength;
        int count = 0;
        for (int at = 0; at < frames.capacity(); at += Datagrams.wireLength(frames, at), count++) {
            if (!FrameDescriptor.isPaddingFrame(frames, at)) {
                listener.onFragment(
                        route.peer,
                        frames.getByte(at + DataHeaderFlyweight.RESERVED_VALUE_OFFSET),
                        frames.addressOffset() + at + DataHeaderFlyweight.HEADER_LENGTH,
                        frames.getInt(at, ByteOrder.LITTLE_ENDIAN) - DataHeaderFlyweight.HEADER_LENGTH);
            }
        }
        Objects.requireNonNull(image).position(end);
        return count;
    }

    /** Call it before Aeron writes to the log, or looks for a gap there. */
    void useLog() {
        loggedTo = highest;
        reach(highest);
    }

    /** Runs in the conductor's turn, just before that would zero all that has been handed over. */
    private void skipCleaning() {
        if (image != null && driverImage != null && AeronInternals.cleanPosition(driverImage) >= loggedTo) {
            AeronInternals.markClean(driverImage, image.position());
        }
    }

    void onProbe(DataHeaderFlyweight heartbeat, int number) {
        reach(positionOf(heartbeat));
        if (image != null && highest > image.position()) {
            useLog();
        }
        window.askForStatus();
        if (number - lastProbe > 0) {
            lastProbe = number;
            hasNewProbe = true;
        }
    }

    private void reach(long position) {
        highest = Math.max(highest, position);
        if (loggedTo > 0) {
            reservation.cover(highest + DataHeaderFlyweight.HEADER_LENGTH);
        }
    }

    /** Returns whether to send the status that Aeron offers. */
    boolean onStatus(int termId, int termOffset) {
        lastStatus = positionOf(termId, termOffset);
        return window.takeStatusDue();
    }

    /** Returns whether to send the NAK that Aeron offers, which it does in each turn for as long as the gap lasts. */
    boolean onNak(int termId, int termOffset) {
        long position = positionOf(termId, termOffset);
        boolean isNews = position != lastNak || hasNewProbe;
        lastNak = position;
        hasNewProbe = false;
        return isNews;
    }

    int lastProbe() {
        return lastProbe;
    }

    /** Hands over all frames that are in order. Returns 0 only if there were none. */
    int deliver(FragmentHandler handler) {
        if (image == null) {
            return 0;
        }
        int frames = 0;
        // A poll stops at the end of a term.
        for (long before = -1, position; (position = image.position()) != before && position < loggedTo; ) {
            before = position;
            frames += image.poll(handler, Integer.MAX_VALUE);
        }
        return frames;
    }

    /** Writes the heartbeat with which a sender would revoke this stream. */
    void writeRevocation(DataHeaderFlyweight heartbeat, int stream) {
        heartbeat
                .sessionId(session)
                .streamId(stream)
                .termId(route.peer + (int) (lastStatus / termLength))
                .termOffset((int) (lastStatus % termLength))
                .flags(DataHeaderFlyweight.BEGIN_END_EOS_AND_REVOKED_FLAGS);
    }

    private long positionOf(DataHeaderFlyweight frames) {
        return positionOf(frames.termId(), frames.termOffset());
    }

    private long positionOf(int termId, int termOffset) {
        return (long) (termId - route.peer) * termLength + termOffset;
    }
}
