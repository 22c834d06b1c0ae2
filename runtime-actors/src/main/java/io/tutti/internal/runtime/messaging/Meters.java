package io.tutti.internal.runtime.messaging;

import java.util.List;

/** What tools can read about a rank's messaging. Every method needs the progress lock. */
public final class Meters {
    private Meters() {}

    /** By peer number. */
    public static List<LinkMeter> links(Messaging messaging) {
        return messaging.peers().map(LinkMeter::new).toList();
    }

    public static LinkMeter link(Messaging messaging, int peer) {
        return new LinkMeter(messaging.peer(peer));
    }

    public static long postedReceives(Messaging messaging) {
        return messaging.posted.all().size();
    }

    public static long unexpectedMessages(Messaging messaging) {
        return messaging.unexpected.size;
    }

    /** The most unexpected messages at once since the last call. */
    public static long takeUnexpectedPeak(Messaging messaging) {
        int peak = messaging.unexpected.peak;
        messaging.unexpected.peak = messaging.unexpected.size;
        return peak;
    }

    public static long heldBytes(BufferedSends sends) {
        return sends.heldBytes;
    }
}
