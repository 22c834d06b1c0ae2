package io.tutti.internal.runtime.messaging;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Receives that wait for their message. A message goes to the oldest whose pattern fits it. */
final class PostedReceives {
    private final EnvelopeTable<Receive> table = new EnvelopeTable<>();

    /** A receive that was posted when no other was. A blocking program never needs the table. */
    private @Nullable Receive eldest;

    private long posts;
    private int wildcards;

    void add(Receive receive) {
        if (eldest == null && table.isEmpty()) {
            eldest = receive;
            return;
        }
        receive.postOrder = posts++;
        wildcards += receive.hasWildcard() ? 1 : 0;
        table.add(receive.context, receive.wantedPeer, receive.wantedTag, receive.place);
    }

    /** Returns false if the receive was not waiting here. */
    boolean remove(Receive receive) {
        if (receive == eldest) {
            eldest = null;
            return true;
        }
        if (!receive.place.isQueued()) {
            return false;
        }
        wildcards -= receive.hasWildcard() ? 1 : 0;
        table.remove(receive.place);
        return true;
    }

    /** Removes and returns the receive for a message with this envelope. */
    @Nullable
    Receive take(long context, int peer, int tag) {
        Receive match = eldest != null && eldest.wants(context, peer, tag) ? eldest : search(context, peer, tag);
        if (match != null) {
            remove(match);
        }
        return match;
    }

    private @Nullable Receive search(long context, int peer, int tag) {
        Receive match = table.oldest(context, peer, tag);
        if (wildcards > 0) {
            match = older(match, table.oldest(context, Envelope.ANY, tag));
            match = older(match, table.oldest(context, peer, Envelope.ANY));
            match = older(match, table.oldest(context, Envelope.ANY, Envelope.ANY));
        }
        return match;
    }

    private static @Nullable Receive older(@Nullable Receive one, @Nullable Receive other) {
        return one == null || (other != null && other.postOrder < one.postOrder) ? other : one;
    }

    List<Receive> all() {
        List<Receive> all = table.items();
        if (eldest != null) {
            all.add(eldest);
        }
        return all;
    }
}
