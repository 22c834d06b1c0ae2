package io.tutti.internal.runtime.messaging;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Spreads the revocations of large contexts through their first member. After a failure all members tend to revoke at
 * once, and if each told every other, that would open a link between every two of them.
 */
final class RevocationRelay {
    /** A smaller context is told directly, which saves a hop. */
    private static final int MIN_MEMBERS = 33;

    private record Request(Revocation news, Members members, int relay) {}

    private final Messaging messaging;

    /** By context: what this rank has asked a relay for, and not yet heard back. */
    private final Map<Long, Request> requests = new HashMap<>();

    private final RecentContexts relayed = new RecentContexts();

    RevocationRelay(Messaging messaging) {
        this.messaging = messaging;
    }

    /** Has all members told. */
    void spread(Revocation news, Members members) {
        if (members.size() < MIN_MEMBERS || members.peers().anyMatch(peer -> peer >= messaging.jobSize)) {
            tell(news, members.peers());
            return;
        }
        int relay = members.peers()
                .filter(peer -> !messaging.faults().isGone(peer))
                .findFirst()
                .orElse(messaging.self);
        if (relay == messaging.self) {
            relay(news, members.peers());
        } else {
            requests.put(news.context(), new Request(news, members, relay));
            messaging.peer(relay).tell(news.toRequest(members.peers().collect(BitSet::new, BitSet::set, BitSet::or)));
        }
    }

    /** Does what a peer has asked for, unless another has asked first. */
    void relay(Revocation news, IntStream members) {
        if (!relayed.contains(news.context())) {
            relayed.add(news.context());
            tell(news, members);
        }
    }

    /** Tells these peers directly. */
    void tell(Revocation news, IntStream peers) {
        ControlFrame notice = news.toNotice();
        peers.filter(peer -> peer != messaging.self)
                .forEach(peer -> messaging.peer(peer).tell(notice));
    }

    /** Returns whether this is the answer to a request. */
    boolean onHeard(int sender, long context) {
        Request request = requests.get(context);
        return request != null && request.relay == sender && requests.remove(context, request);
    }

    void onGone(int peer) {
        for (Request request : List.copyOf(requests.values())) {
            if (request.relay == peer) {
                requests.remove(request.news.context());
                spread(request.news, request.members);
            }
        }
    }

    /** A rank that closes cannot wait to see whether its relay fails. */
    void onClosing() {
        requests.values().forEach(request -> tell(request.news, request.members.peers()));
        requests.clear();
    }
}
