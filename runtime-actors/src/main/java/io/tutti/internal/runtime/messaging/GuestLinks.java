package io.tutti.internal.runtime.messaging;

import io.tutti.error.MpiException;
import io.tutti.internal.transport.Links;
import java.io.IOException;
import java.net.InetAddress;

/** Opens and releases the links to guests, the ranks of other jobs. Every method needs the progress lock. */
public final class GuestLinks {
    /** Both ends of a link must reckon credit alike, whatever the sizes of their jobs. */
    private static final int JOB_SIZE_FOR_CREDIT = 64;

    private final Messaging messaging;
    private final Links links;

    GuestLinks(Messaging messaging, Links links) {
        this.messaging = messaging;
        this.links = links;
    }

    /** See {@link Links#openToGuests}. */
    public String open(int session, InetAddress address) throws IOException {
        MpiException end = messaging.faults().end();
        if (end != null) {
            throw end;
        }
        return links.openToGuests(session, address);
    }

    /** Returns the guest's peer number. */
    public int add(int session, String card) {
        return messaging.addPeer(peer -> links.connectGuest(peer, session, card), new Credit(JOB_SIZE_FOR_CREDIT));
    }

    /** Whether a send or a receive that names the guest is under way. */
    public boolean hasTransfers(int guest) {
        Peer peer = messaging.peer(guest);
        return !peer.sends().isEmpty()
                || !peer.streamingIn.isEmpty()
                || messaging.posted.all().stream().anyMatch(receive -> receive.wantedPeer == guest);
    }

    /** Whether all that was written to the guest has arrived, or never will. */
    public boolean isDrained(int guest) {
        return messaging.peer(guest).isDrained();
    }

    public void onConnected(int guest) {
        messaging.peer(guest).isDisconnected = false;
    }

    /** The guest may now end without a word, so nothing waits for its receipts or watches it. */
    public void onDisconnected(int guest) {
        Peer peer = messaging.peer(guest);
        peer.isDisconnected = true;
        peer.link.waiveReceipt();
    }

    /** Has the {@link FailureDetector} watch a guest even while no transfer waits for it. */
    public void setWatched(int guest, boolean isWatched) {
        messaging.peer(guest).isWatched = isWatched;
    }

    /** Releases the link if the guest is gone, or is disconnected and in no communicator here. Returns whether so. */
    public boolean releaseIfIdle(int guest, boolean isInUse) {
        Peer peer = messaging.peer(guest);
        if (peer.departure != null && peer.linkLoss != null && peer.streamingIn.isEmpty()) {
            // It closed before the link had opened, and a ping or a vote would wait for it for ever.
            peer.cutOff();
        }
        return messaging.faults().breakdown() == null
                && (peer.departure != null || (peer.isDisconnected && !isInUse))
                && peer.releaseLinkIfIdle();
    }

    /** Drops all that is kept for a guest that is gone, and whose link is released. */
    public void forget(int guest, int session) {
        messaging.forgetPeer(messaging.peer(guest));
        links.forgetGuest(session);
    }
}
