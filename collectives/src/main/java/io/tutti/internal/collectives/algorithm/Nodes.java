package io.tutti.internal.collectives.algorithm;

import io.tutti.internal.collectives.schedule.RankLayout;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** How a communicator's ranks lie on nodes. Nodes are numbered in the order of their leaders, the lowest ranks. */
public final class Nodes {
    private final int[] nodeOf;
    private final int[] placeOf;
    private final List<List<Integer>> members;

    public Nodes(RankLayout layout) {
        Map<Integer, List<Integer>> byName = new LinkedHashMap<>();
        for (int rank = 0; rank < layout.size(); rank++) {
            byName.computeIfAbsent(layout.nodes().get(rank), name -> new ArrayList<>())
                    .add(rank);
        }
        members = List.copyOf(byName.values());
        nodeOf = new int[layout.size()];
        placeOf = new int[layout.size()];
        for (int node = 0; node < count(); node++) {
            for (int place = 0; place < size(node); place++) {
                nodeOf[member(node, place)] = node;
                placeOf[member(node, place)] = place;
            }
        }
    }

    public int count() {
        return members.size();
    }

    /** Whether each node's ranks are one unbroken range. */
    public boolean areConsecutive() {
        return IntStream.range(1, nodeOf.length).allMatch(rank -> nodeOf[rank - 1] <= nodeOf[rank]);
    }

    int size(int node) {
        return members.get(node).size();
    }

    int member(int node, int place) {
        return members.get(node).get(place);
    }

    int nodeOf(int rank) {
        return nodeOf[rank];
    }

    /** A rank's number within its node. */
    int placeOf(int rank) {
        return placeOf[rank];
    }

    /** All ranks, node by node. */
    int[] inNodeOrder() {
        return members.stream()
                .flatMap(List::stream)
                .mapToInt(Integer::intValue)
                .toArray();
    }
}
