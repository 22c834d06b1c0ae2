package io.tutti.internal.runtime.bootstrap;

import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;

/**
 * Where the ranks of a job run, as one of them sees it.
 *
 * @param rank this rank
 * @param nodes the node of each rank, numbered from 0; ranks of one node can share memory
 * @param host the name of this rank's machine
 * @param ranksOnHost how many ranks compete for this machine's cores and memory, which may hold several nodes
 * @param address where this rank listens for other nodes
 * @param directory a private directory in shared memory, common to the ranks of this node
 * @param secret known only to the ranks of the job
 */
public record Placement(
        int rank,
        List<Integer> nodes,
        String host,
        int ranksOnHost,
        InetAddress address,
        Path directory,
        String secret) {

    public Placement {
        nodes = List.copyOf(nodes);
    }

    /** Leaves out the secret. */
    @Override
    public String toString() {
        return "rank " + rank + " on " + host;
    }

    public int size() {
        return nodes.size();
    }

    /** Never with a peer of another job. */
    public boolean sharesNodeWith(int other) {
        return other < size() && nodes.get(other).equals(nodes.get(rank));
    }
}
