package io.tutti.internal.runtime.messaging;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The peers that have something waiting to be written, so that a poll need not ask them all. */
final class Backlog {
    private final Queue<Peer> peers = new ArrayDeque<>();
    private final BitSet listed = new BitSet();

    /** Thrown by the next poll, since a call that is halfway through a transfer cannot fail all transfers. */
    private @Nullable RuntimeException linkError;

    void onLinkError(RuntimeException error) {
        linkError = linkError == null ? error : linkError;
    }

    void add(Peer peer) {
        if (!listed.get(peer.number)) {
            listed.set(peer.number);
            peers.add(peer);
        }
    }

    boolean isEmpty() {
        return peers.isEmpty() && linkError == null;
    }

    /** Gives each one turn, and returns 0 only if nothing moved. */
    int pump() {
        RuntimeException error = linkError;
        if (error != null) {
            linkError = null;
            throw error;
        }
        int work = 0;
        for (int turns = peers.size(); turns > 0; turns--) {
            Peer peer = peers.remove();
            work += peer.pump();
            if (peer.hasBacklog()) {
                peers.add(peer);
            } else {
                listed.clear(peer.number);
            }
        }
        return work;
    }
}
