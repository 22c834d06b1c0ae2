package io.tutti.internal.transport;

import java.net.InetAddress;
import java.security.SecureRandom;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** The routes of one socket. Each is made when it is first taken, since most ranks of a large job never talk. */
final class Routes {
    /** Each route counts its packets from a start of its own, so no nonce comes twice even if a peer does. */
    private static final int PACKET_NUMBER_BITS = 40;

    final int self;
    final UdpCard own;

    private final boolean takesBatches;
    private final Int2ObjectHashMap<String> cards = new Int2ObjectHashMap<>();
    private final Int2ObjectHashMap<Route> routes = new Int2ObjectHashMap<>();
    private long made;

    Routes(LinkPlan plan, UdpSocket socket, int maxTermLength) {
        SecureRandom random = new SecureRandom();
        self = plan.rank();
        own = new UdpCard(
                random.nextLong() & ~Datagrams.KIND_MASK,
                plan.isEncrypted() ? PacketCipher.newMaterial(random) : "",
                socket.maxDatagramLength,
                maxTermLength,
                socket.address);
        takesBatches = socket.takesBatches();
    }

    void add(int peer, String card) {
        if (UdpCard.isEncrypted(card) != own.isEncrypted()) {
            throw new LinkException("the other job differs in the setting encryption, which is %s here"
                    .formatted(own.isEncrypted() ? "on" : "off"));
        }
        cards.put(peer, card);
        routes.remove(peer);
    }

    void remove(int peer) {
        cards.remove(peer);
        routes.remove(peer);
    }

    /** Returns null if no such peer is known. */
    @Nullable
    Route to(int peer) {
        Route route = routes.get(peer);
        String card = route == null ? cards.get(peer) : null;
        if (card != null) {
            route = new Route(peer, own, UdpCard.parse(card), takesBatches);
            route.packetNumber = made++ << PACKET_NUMBER_BITS;
            routes.put(peer, route);
        }
        return route;
    }

    /** Whether a datagram has ever come from the host at the end of a route. */
    boolean hasHeardHostOf(Route route) {
        InetAddress host = route.card.address().getAddress();
        return routes.values().stream()
                .anyMatch(other ->
                        other.hasAnswered && other.card.address().getAddress().equals(host));
    }
}
