package io.tutti;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.Arguments;
import io.tutti.internal.api.CommunicatorState;
import io.tutti.internal.api.Neighbors;
import io.tutti.internal.api.Topologies;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A communicator whose ranks form a directed graph. Its lists give the order of neighborhood collectives' blocks. */
public final class GraphCommunicator extends Communicator {
    private final List<Edge> incoming;
    private final List<Edge> outgoing;
    private final @Nullable List<List<Integer>> adjacency;

    private GraphCommunicator(
            CommunicatorState context,
            List<Edge> incoming,
            List<Edge> outgoing,
            @Nullable List<List<Integer>> adjacency) {
        super(context);
        this.incoming = incoming;
        this.outgoing = outgoing;
        this.adjacency = adjacency;
    }

    static Optional<GraphCommunicator> whole(CommunicatorState parent, int[][] neighbors) {
        int size = Arguments.present(neighbors, "graph", ErrorClass.TOPOLOGY).length;
        List<List<Integer>> adjacency = Stream.of(neighbors)
                .map(row -> IntStream.of(Arguments.present(row, "array of neighbors", ErrorClass.TOPOLOGY))
                        .mapToObj(rank -> Arguments.rank(rank, size, "neighbor", ErrorClass.RANK))
                        .toList())
                .toList();
        return Topologies.ofFirst(parent, size, rank -> new Neighbors(adjacency.get(rank), adjacency.get(rank), false))
                .map(context -> {
                    int rank = context.rank();
                    return new GraphCommunicator(
                            context,
                            adjacency.get(rank).stream()
                                    .map(other -> new Edge(other, rank))
                                    .toList(),
                            adjacency.get(rank).stream()
                                    .map(other -> new Edge(rank, other))
                                    .toList(),
                            adjacency);
                });
    }

    static GraphCommunicator adjacent(CommunicatorState parent, List<Edge> incoming, List<Edge> outgoing) {
        List<Edge> in = endingHere(parent, incoming, Edge::destination);
        List<Edge> out = endingHere(parent, outgoing, Edge::source);
        Neighbors neighbors = new Neighbors(
                in.stream().map(Edge::source).toList(),
                out.stream().map(Edge::destination).toList(),
                false);
        return new GraphCommunicator(
                Topologies.ofFirst(parent, parent.size(), rank -> neighbors).orElseThrow(), in, out, null);
    }

    static GraphCommunicator distributed(CommunicatorState parent, List<Edge> edges) {
        List<Edge> own = Topologies.deliver(parent, edges);
        return adjacent(
                parent,
                own.stream().filter(edge -> edge.destination() == parent.rank()).toList(),
                own.stream().filter(edge -> edge.source() == parent.rank()).toList());
    }

    private static List<Edge> endingHere(CommunicatorState context, List<Edge> edges, ToIntFunction<Edge> end) {
        List<Edge> checked = Topologies.checked(edges, context.size());
        for (Edge edge : checked) {
            if (end.applyAsInt(edge) != context.rank()) {
                throw new MpiException(ErrorClass.TOPOLOGY, edge + " is not on that side of rank " + context.rank());
            }
        }
        return checked;
    }

    /** Returns the edges that lead to this rank. */
    public List<Edge> incoming() {
        open("incoming");
        return incoming;
    }

    /** Returns the edges that leave this rank. */
    public List<Edge> outgoing() {
        open("outgoing");
        return outgoing;
    }

    /** Returns the neighbors of every rank, if the graph was given {@linkplain Communicator#graph as a whole}. */
    public Optional<List<List<Integer>>> adjacency() {
        open("adjacency");
        return Optional.ofNullable(adjacency);
    }

    @Override
    public GraphCommunicator duplicate() {
        return duplicateAs(duplicate -> new GraphCommunicator(duplicate, incoming, outgoing, adjacency));
    }
}
