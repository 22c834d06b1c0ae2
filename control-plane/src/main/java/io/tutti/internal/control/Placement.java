package io.tutti.internal.control;

import io.tutti.internal.control.net.Network;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where the ranks of a job run, as one of them sees it.
 *
 * @param rank this rank
 * @param nodes the node of each rank, numbered from 0; ranks of one node can share memory
 * @param host the name of this rank's machine
 * @param ranksOnHost how many ranks compete for this machine's cores and memory, which may hold several nodes
 * @param address where this rank listens for other nodes
 * @param directory a private directory in shared memory, common to the ranks of this node
 * @param job a random name, by which ranks tell their job from others
 */
public record Placement(
        int rank, List<Integer> nodes, String host, int ranksOnHost, InetAddress address, Path directory, String job) {

    public Placement {
        nodes = List.copyOf(nodes);
    }

    /** That of a rank whose job has no other machine. */
    static Placement onLoopback(int rank, List<Integer> nodes, Path directory, String job) {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        return new Placement(rank, nodes, loopback.getHostName(), nodes.size(), loopback, directory, job);
    }

    @Override
    public String toString() {
        return "rank " + rank + " on " + host;
    }

    /** What a hub's welcome says. */
    public List<String> encode() {
        String nodeList = nodes.stream().map(String::valueOf).collect(Collectors.joining(","));
        return List.of(
                nodeList, host, String.valueOf(ranksOnHost), address.getHostAddress(), directory.toString(), job);
    }

    public static Placement decode(int rank, List<String> texts) throws IOException {
        try {
            List<Integer> nodes =
                    Stream.of(texts.get(0).split(",", -1)).map(Integer::valueOf).toList();
            return new Placement(
                    Objects.checkIndex(rank, nodes.size()),
                    nodes,
                    texts.get(1),
                    Integer.parseInt(texts.get(2)),
                    Network.literal(texts.get(3)),
                    Path.of(texts.get(4)),
                    texts.get(5));
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new ProtocolException("the launcher's welcome is damaged: " + e.getMessage());
        }
    }

    public int size() {
        return nodes.size();
    }

    /** Never with a peer of another job. */
    public boolean sharesNodeWith(int other) {
        return other < size() && nodes.get(other).equals(nodes.get(rank));
    }
}
