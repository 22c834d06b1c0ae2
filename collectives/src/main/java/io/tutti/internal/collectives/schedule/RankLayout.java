package io.tutti.internal.collectives.schedule;

import java.util.Arrays;
import java.util.List;

/**
 * A communicator as one of its ranks sees it.
 *
 * @param nodes for each rank of the local group, a number that ranks share if they share a node
 * @param remoteSize the size of the remote group; 0 in an intracommunicator
 * @param sources the in-neighbors. A negative one is the null process: it has a block, which is left alone.
 * @param destinations the out-neighbors, likewise
 * @param cartesian whether neighbors come in pairs, the lower and the upper one of each dimension
 * @param multiThreaded whether the thread level is "multiple"; must be the same on all ranks
 */
public record RankLayout(
        int rank,
        List<Integer> nodes,
        int remoteSize,
        List<Integer> sources,
        List<Integer> destinations,
        boolean cartesian,
        boolean multiThreaded) {
    public RankLayout {
        nodes = List.copyOf(nodes);
        sources = List.copyOf(sources);
        destinations = List.copyOf(destinations);
    }

    /** An intracommunicator without a topology. */
    public static RankLayout of(int rank, int... nodes) {
        return new RankLayout(rank, Arrays.stream(nodes).boxed().toList(), 0, List.of(), List.of(), false, false);
    }

    public RankLayout withRemoteSize(int remoteSize) {
        return new RankLayout(rank, nodes, remoteSize, sources, destinations, cartesian, multiThreaded);
    }

    public RankLayout withNeighbors(List<Integer> sources, List<Integer> destinations, boolean cartesian) {
        return new RankLayout(rank, nodes, remoteSize, sources, destinations, cartesian, multiThreaded);
    }

    public int size() {
        return nodes.size();
    }

    public boolean isInter() {
        return remoteSize > 0;
    }
}
