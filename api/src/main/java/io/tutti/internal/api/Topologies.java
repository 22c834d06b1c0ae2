package io.tutti.internal.api;

import io.tutti.Edge;
import io.tutti.Grid;
import io.tutti.buffer.Buffer;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.collectives.protocol.CollectiveCall;
import io.tutti.internal.collectives.schedule.Blocks;
import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.data.Region;
import io.tutti.internal.runtime.messaging.Members;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agrona.collections.IntArrayList;

/** Makes the contexts of grids and graphs. Ranks keep their order. */
public final class Topologies {
    /** An edge travels as its source, its destination and its weight. */
    private static final int EDGE_INTS = 3;

    private Topologies() {}

    /** A context of the first {@code size} ranks. {@code neighborsOf} is asked on those only. */
    public static Optional<CommunicatorState> ofFirst(
            CommunicatorState parent, int size, IntFunction<Neighbors> neighborsOf) {
        CommunicatorFactory.checkIntra(parent);
        if (size > parent.size()) {
            throw new MpiException(
                    ErrorClass.TOPOLOGY, "it needs %d ranks, but there are only %d".formatted(size, parent.size()));
        }
        Members first = new Members(parent.members.peers().limit(size).toArray());
        return CommunicatorFactory.subset(
                parent, first, parent.rank() < size ? neighborsOf.apply(parent.rank()) : null);
    }

    public static Neighbors ofGrid(Grid grid, int rank) {
        List<Integer> both = IntStream.range(0, grid.dimensions())
                .mapToObj(dimension -> grid.shift(rank, dimension, 1))
                .flatMap(shift -> Stream.of(shift.source(), shift.destination()))
                .toList();
        return new Neighbors(both, both, true);
    }

    public static List<Edge> checked(List<Edge> edges, int size) {
        for (Edge edge : Arguments.present(edges, "list of edges")) {
            Arguments.rank(Arguments.present(edge, "edge").source(), size, "source of an edge", ErrorClass.RANK);
            Arguments.rank(edge.destination(), size, "destination of an edge", ErrorClass.RANK);
        }
        return List.copyOf(edges);
    }

    /** Hands each edge to both its ends, and returns those that this rank got, in the order of who gave them. */
    public static List<Edge> deliver(CommunicatorState context, List<Edge> edges) {
        CommunicatorFactory.checkIntra(context);
        List<IntArrayList> toRank =
                Stream.generate(IntArrayList::new).limit(context.size()).toList();
        for (Edge edge : checked(edges, context.size())) {
            IntStream.of(edge.source(), edge.destination())
                    .distinct()
                    .forEach(end -> toRank.get(end).addAll(List.of(edge.source(), edge.destination(), edge.weight())));
        }
        int[] sendCounts = toRank.stream().mapToInt(List::size).toArray();
        int[] receiveCounts = new int[context.size()];
        context.run(exchange(context, Collective.ALLTOALL, sendCounts, receiveCounts)
                .sized(Integer.BYTES, Integer.BYTES));
        int[] got = new int[IntStream.of(receiveCounts).sum()];
        context.run(exchange(
                        context,
                        Collective.ALLTOALLV,
                        toRank.stream().flatMapToInt(IntArrayList::intStream).toArray(),
                        got)
                .sized(blocksOfInts(sendCounts), blocksOfInts(receiveCounts)));
        return IntStream.iterate(0, at -> at < got.length, at -> at + EDGE_INTS)
                .mapToObj(at -> new Edge(got[at], got[at + 1], got[at + 2]))
                .toList();
    }

    private static CollectiveCall exchange(
            CommunicatorState context, Collective collective, int[] input, int[] output) {
        return new CollectiveCall(context.protocol(), true)
                .of(collective, Region.of(Buffer.of(input)), Region.of(Buffer.of(output)));
    }

    private static Blocks blocksOfInts(int[] counts) {
        return Blocks.of(counts.length, rank -> (long) counts[rank] * Integer.BYTES);
    }
}
