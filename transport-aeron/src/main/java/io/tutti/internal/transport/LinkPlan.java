package io.tutti.internal.transport;

import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What a rank needs to know to open its links.
 *
 * @param kinds the link to each rank of the job; the entry of this rank itself is not used
 * @param directory the node's directory in shared memory, whose owner removes it after the job
 * @param address the interface on which UDP listens
 * @param ranksOnHost how many ranks share this machine's memory
 * @param deadline how long a peer may stay silent before its link counts as lost
 * @param ports the UDP ports that this rank may listen on; with none, the system picks one
 * @param isEncrypted whether datagrams are. Then the cards hold keys, and must travel encrypted too.
 */
public record LinkPlan(
        int rank,
        List<LinkKind> kinds,
        Path directory,
        InetAddress address,
        int ranksOnHost,
        Duration deadline,
        List<Integer> ports,
        boolean isEncrypted) {

    public LinkPlan(
            int rank, List<LinkKind> kinds, Path directory, InetAddress address, int ranksOnHost, Duration deadline) {
        this(rank, kinds, directory, address, ranksOnHost, deadline, List.of(), false);
    }

    public LinkPlan {
        kinds = List.copyOf(kinds);
    }

    int[] peers(LinkKind kind) {
        return IntStream.range(0, kinds.size())
                .filter(peer -> peer != rank && kinds.get(peer) == kind)
                .toArray();
    }
}
