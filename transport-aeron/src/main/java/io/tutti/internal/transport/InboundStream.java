package io.tutti.internal.transport;

import io.aeron.driver.CongestionControl;
import io.aeron.protocol.DataHeaderFlyweight;
import io.aeron.logbuffer.FragmentHandler;
import io.aeron.logbuffer.FrameDescriptor;
import io.aeron.Image;
import org.jspecify.annotations.Nullable;

/** What goes with one Aeron image over UDP: it decides when the {@link OutboundStream} needs an answer. */
final class InboundStream {
    final Route route;
    final int session;
    final ReceiveWindow window;
    private final int termLength;
    private final Reservation reservation;

    /** Null until the client has mapped the log. */
    @Nullable
    Image image;

    /** Whether the endpoint lists it among those with frames to deliver. */
    boolean isListed;

    /** The end of the furthest frame that is known to have been sent. */
    private long highest;

    private long lastStatus;
    private long lastNak = -1;
    private int lastProbe;
    private boolean hasNewProbe;

    InboundStream(Route route, int session, int termLength, ReceiveWindow window, Reservation reservation) {
        this.route = route;
        this.session = session;
        this.termLength = termLength;
        this.window = window;
        this.reservation = reservation;
        reservation.cover(DataHeaderFlyweight.HEADER_LENGTH);
    }

    /** Whether frames of this length could lie where their header says. */
    boolean holds(DataHeaderFlyweight frames, int logLength) {
        int offset = frames.termOffset();
        return offset >= 0
                && offset % FrameDescriptor.FRAME_ALIGNMENT == 0
                && offset < termLength
                && logLength <= termLength - offset
                && positionOf(frames.termId(), offset) + logLength <= lastStatus + termLength;
    }

    /** Prepares the log for frames. Returns whether they call for a status or a NAK. */
    boolean onData(DataHeaderFlyweight frames, int logLength) {
        long position = positionOf(frames.termId(), frames.termOffset());
        boolean isInOrder = position == highest;
        reach(position + logLength);
        window.onData(frames.capacity());
        return !isInOrder || highest - lastStatus > CongestionControl.threshold(window.length());
    }

    void onProbe(DataHeaderFlyweight heartbeat, int number) {
        reach(positionOf(heartbeat.termId(), heartbeat.termOffset()));
        window.askForStatus();
        if (number - lastProbe > 0) {
            lastProbe = number;
            hasNewProbe = true;
        }
    }

    private void reach(long position) {
        highest = Math.max(highest, position);
        reservation.cover(highest + DataHeaderFlyweight.HEADER_LENGTH);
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
        for (long before = -1, position; (position = image.position()) != before && position < highest; ) {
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

    private long positionOf(int termId, int termOffset) {
        return (long) (termId - route.peer) * termLength + termOffset;
    }
}
