package io.tutti.internal.runtime.messaging;

import org.jspecify.annotations.Nullable;

/** What tools can read about the link to one peer. Two are equal for one peer. Every method needs the lock. */
public final class LinkMeter {

    /** How the peer stands. */
    public enum State {
        OPEN,
        SUSPECTED,
        CLOSED,
        FAILED
    }

    private final Peer peer;

    LinkMeter(Peer peer) {
        this.peer = peer;
    }

    public int peer() {
        return peer.number;
    }

    public long messagesSent() {
        return peer.sent.messages();
    }

    public long messagesReceived() {
        return peer.received.messages();
    }

    public long bytesSent() {
        return peer.sent.bytes();
    }

    public long bytesReceived() {
        return peer.received.bytes();
    }

    public long rendezvousSent() {
        return peer.announcements();
    }

    public long queuedSends() {
        return peer.queuedOut;
    }

    public long creditMisses() {
        return peer.creditMisses;
    }

    public long retransmits() {
        return peer.link.retransmits();
    }

    public long activeSends() {
        return peer.sends().size();
    }

    public long eagerLimit() {
        return Peer.MAX_EAGER_LENGTH;
    }

    public long creditWindow() {
        return peer.credit.window;
    }

    public long credit() {
        return peer.credit.available;
    }

    /** The least credit since the last call. Credit only falls between refunds, so only they have to note it. */
    public long takeLeastCredit() {
        long least = Math.min(peer.credit.low, peer.credit.available);
        peer.credit.low = Long.MAX_VALUE;
        return least;
    }

    public State state() {
        if (peer.departure != null) {
            return peer.hasFailed ? State.FAILED : State.CLOSED;
        }
        return peer.linkLoss == null ? State.OPEN : State.SUSPECTED;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LinkMeter meter && meter.peer.equals(peer);
    }

    @Override
    public int hashCode() {
        return peer.number;
    }
}
