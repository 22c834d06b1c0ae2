package io.tutti.internal.transport;

/** What the sockets of one UDP driver tell whoever polls it. */
final class Traffic {
    /** Datagrams that moved frames or asked for them. Heartbeats are not counted, or an idle rank would never rest. */
    int moves;

    /** Datagrams that lacked the key or were malformed. */
    long strays;

    /** Whether the driver has made a log for a new peer, which the client maps on its next turn. */
    boolean isPeerConnecting;

    /** Counts a datagram unless it is {@code admitted}, and returns that. */
    boolean screen(boolean admitted) {
        if (!admitted) {
            strays++;
        }
        return admitted;
    }
}
