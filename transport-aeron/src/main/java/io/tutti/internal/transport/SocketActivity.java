package io.tutti.internal.transport;

import java.nio.channels.DatagramChannel;

/** What the sockets of one UDP driver tell whoever polls it. */
final class SocketActivity {
    /** Longer than from one NAK to the next, for a rank that blocks in between. */
    private static final long GAP_NS = 4 * LinkSelector.TICK_NS;

    private final LinkSelector selector;

    /** Datagrams that moved frames or asked for them. Heartbeats are not counted, or an idle rank would never rest. */
    int moves;

    /** The bytes of data that have left since the poller last reset this. */
    int bytesSent;

    /** Datagrams that lacked the key or were malformed. */
    long strays;

    /** Whether the driver has made a log for a new peer, which the client maps on its next turn. */
    boolean isPeerConnecting;

    /** Whether a heartbeat has come, which may show the conductor that a datagram is missing. */
    boolean hasHeartbeat;

    /** Whether the selector has seen a receiver's answer. It is set without the poller's lock, and so only a hint. */
    boolean hasStatus;

    /** Whether the sender's turns read the receivers' answers, which takes a system call for each peer. */
    boolean readsStatus = true;

    private long lastNakNs = System.nanoTime() - GAP_NS;

    SocketActivity(LinkSelector selector) {
        this.selector = selector;
    }

    /** Lets the datagrams of a socket wake the poller. */
    void wakeOn(DatagramChannel socket, boolean bringsStatus) {
        selector.register(socket, () -> hasStatus |= bringsStatus);
    }

    void onNak() {
        lastNakNs = System.nanoTime();
    }

    /** Whether a datagram may still be missing, and have to be asked for again. */
    boolean hasGap(long nowNs) {
        return nowNs - lastNakNs < GAP_NS;
    }

    /** Counts a datagram unless it is {@code admitted}, and returns that. */
    boolean screen(boolean admitted) {
        if (!admitted) {
            strays++;
        }
        return admitted;
    }
}
