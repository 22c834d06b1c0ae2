package io.tutti.internal.control.join;

import io.tutti.internal.control.ControlMember;
import io.tutti.internal.control.net.Beacon;
import io.tutti.internal.control.net.ControlAddress;
import io.tutti.internal.control.net.ControlServer;
import io.tutti.internal.control.net.Network;
import io.tutti.internal.control.net.Secrets;
import io.tutti.internal.control.protocol.JoinRequest;
import io.tutti.internal.control.protocol.Topology;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import org.agrona.CloseHelper;

/**
 * Builds the tree of a job that has no hub. That takes one {@link Exchange} if all ranks are on one node. If they are
 * not it takes a second, since only then may they listen beyond loopback. A rank reads the cards of rank 0, of its
 * parent and of a few more; it learns the rest through the tree.
 */
public final class TreeJoin {
    private static final String NO_ADDRESS = "-";

    /** What a rank tells through the tree. A rank that has its parent on another node knows an address of both. */
    private record Card(int port, String ownAddress, String parentAddress, String host, String node) {
        static Card parse(String text) {
            String[] words = text.split("\n", 5);
            return new Card(Integer.parseInt(words[0]), words[1], words[2], words[3], words[4]);
        }

        String text() {
            return String.join("\n", String.valueOf(port), ownAddress, parentAddress, host, node);
        }
    }

    private final Exchange exchange;
    private final JoinRequest place;
    private final Network network;
    private final ControlServer server = new ControlServer();
    private final ControlMember member;
    private final List<Integer> nodes = new ArrayList<>();
    private final List<String> hosts = new ArrayList<>();
    private final List<InetAddress> nodeAddresses = new ArrayList<>();
    private String name = "";
    private String secret = "";

    /** @param deadline how long a rank may be silent, once the job runs */
    public TreeJoin(Exchange exchange, Network network, Duration deadline) {
        this.exchange = exchange;
        place = exchange.place();
        this.network = network;
        member = ControlMember.ofTree(server, "", place, deadline);
    }

    /**
     * Joins, together with all other ranks.
     *
     * @param node equal for the ranks that can share memory
     * @param ownSecret what the user has given this rank, for an exchange that has no secret
     */
    public void join(String node, Optional<String> ownSecret) throws IOException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        ServerSocketChannel socket = network.listen(loopback);
        try {
            List<String> first = exchange.allgather(portOf(socket) + " " + UUID.randomUUID() + " " + node);
            name = word(first.get(0), 1);
            Optional<String> known = exchange.secret().or(() -> ownSecret.filter(any -> network.isEncrypted()));
            secret = Secrets.derive(known.orElse(""), "tree", name);
            // From the far end, which in a job of several nodes differs soonest.
            boolean isOneNode = IntStream.concat(IntStream.of(place.size() - 1), IntStream.range(0, place.size()))
                    .allMatch(rank -> word(first.get(rank), 2).equals(node));
            if (isOneNode) {
                attach(socket, loopback, first);
                gather(new Card(portOf(socket), NO_ADDRESS, NO_ADDRESS, Network.hostName(), node));
            } else if (network.isEncrypted() && known.isEmpty()) {
                throw new IOException("encryption needs a secret that the ranks have not sent each other."
                        + " Give all of them the same in " + ControlAddress.SECRET);
            } else {
                socket.close();
                socket = network.listen(null);
                joinAcrossNodes(socket, node);
            }
        } catch (UncheckedIOException e) {
            socket.close();
            throw Objects.requireNonNull(e.getCause());
        } catch (IOException | RuntimeException | Error e) {
            socket.close();
            throw e;
        }
    }

    private void joinAcrossNodes(ServerSocketChannel socket, String node) throws IOException {
        try (Beacon beacon = new Beacon(network)) {
            List<String> second = exchange.allgather(portOf(socket) + " - " + beacon.card());
            String ownAddress = NO_ADDRESS;
            String parentAddress = NO_ADDRESS;
            if (parent() != Topology.NONE) {
                parentAddress = Beacon.reach(word(second.get(parent()), 2));
                InetAddress facing = Network.addressTowards(new InetSocketAddress(Network.literal(parentAddress), 1));
                List<InetAddress> allowed = network.addresses();
                ownAddress = allowed.get(Math.max(0, allowed.indexOf(facing))).getHostAddress();
            }
            attach(
                    socket,
                    parent() == Topology.NONE ? InetAddress.getLoopbackAddress() : Network.literal(parentAddress),
                    second);
            gather(new Card(portOf(socket), ownAddress, parentAddress, Network.hostName(), node));
        }
    }

    private void attach(ServerSocketChannel socket, InetAddress parentHost, List<String> cards) throws IOException {
        int parent = parent();
        ControlAddress address = parent == Topology.NONE
                ? null
                : new ControlAddress(parentHost, Integer.parseInt(word(cards.get(parent), 0)), secret);
        exchange.onDone(member);
        member.start(rank -> rank == parent ? address : null);
        server.listen(socket, secret, network.isEncrypted(), (caller, rank, request) -> member.attach(caller, rank));
    }

    private void gather(Card own) throws IOException {
        List<Card> cards = allgather(own.text()).stream().map(Card::parse).toList();
        Map<String, Integer> numbers = new HashMap<>();
        nodeAddresses.add(InetAddress.getLoopbackAddress());
        for (Card card : cards) {
            boolean isFirstOfNode = numbers.putIfAbsent(card.node, numbers.size()) == null;
            nodes.add(numbers.get(card.node));
            hosts.add(card.host);
            // The parent of a node's first rank is on an earlier node, which for the second node is the first.
            if (isFirstOfNode && numbers.size() > 1) {
                nodeAddresses.add(Network.literal(card.ownAddress));
            }
            if (isFirstOfNode && numbers.size() == 2) {
                nodeAddresses.set(0, Network.literal(card.parentAddress));
            }
        }
        member.start(rank -> new ControlAddress(addressOf(rank), cards.get(rank).port, secret));
    }

    /** An exchange through the tree. */
    public List<String> allgather(String card) throws IOException {
        return member.allgather(card, place.exchangeTimeout());
    }

    private int parent() {
        return new Topology.Tree(place.size()).parent(place.rank(), new BitSet());
    }

    private static int portOf(ServerSocketChannel socket) {
        return socket.socket().getLocalPort();
    }

    private static String word(String card, int index) {
        return card.split(" ", 3)[index];
    }

    /** The node of each rank, numbered in the order of their first ranks. */
    public List<Integer> nodes() {
        return nodes;
    }

    /** The machine of each rank. */
    public List<String> hosts() {
        return hosts;
    }

    /** Where other nodes reach a rank. */
    public InetAddress addressOf(int rank) {
        return nodeAddresses.get(nodes.get(rank));
    }

    /** New for each job. */
    public String name() {
        return name;
    }

    public ControlMember member() {
        return member;
    }

    public Exchange exchange() {
        return exchange;
    }

    /** Gives up, and tells the ranks that it has reached why. */
    public void abandon(Throwable cause) {
        member.failJob("rank " + place.rank() + " cannot join: " + cause);
        CloseHelper.quietCloseAll(member, server, exchange);
    }
}
