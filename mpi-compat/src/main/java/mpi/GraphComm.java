package mpi;

import io.tutti.Communicator;
import io.tutti.Edge;
import io.tutti.GraphCommunicator;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A communicator whose ranks form a graph, given whole or distributed. Every instance is a {@link Graphcomm}. */
public class GraphComm extends Intracomm {
    private final boolean isWeighted;

    GraphComm(@Nullable Communicator communicator, boolean isWeighted) {
        super(communicator);
        this.isWeighted = isWeighted;
    }

    @Override
    GraphComm over(Communicator duplicate) {
        return new Graphcomm(duplicate, isWeighted);
    }

    static int[][] neighborsOf(int[] index, int[] edges) {
        int[][] neighbors = new int[Arguments.lengthOf(index, "indices")][];
        for (int node = 0; node < index.length; node++) {
            int start = node == 0 ? 0 : index[node - 1];
            if (index[node] < start || index[node] > Arguments.lengthOf(edges, "edges")) {
                throw new MpiException(
                        ErrorClass.ARG,
                        "the index %s does not divide %d edges".formatted(Arrays.toString(index), edges.length));
            }
            neighbors[node] = Arrays.copyOfRange(edges, start, index[node]);
        }
        return neighbors;
    }

    static List<Edge> edgesOf(int[] sources, int[] degrees, int[] destinations, int @Nullable [] weights) {
        int[] counts = Arguments.first(Arguments.lengthOf(sources, "sources"), degrees, "degrees");
        if (IntStream.of(counts).anyMatch(count -> count < 0)) {
            throw new MpiException(ErrorClass.ARG, "a degree is negative in " + Arrays.toString(counts));
        }
        int[] ends = Arguments.first(IntStream.of(counts).sum(), destinations, "destinations");
        PrimitiveIterator.OfInt starts = IntStream.range(0, sources.length)
                .flatMap(i -> IntStream.range(0, counts[i]).map(edge -> sources[i]))
                .iterator();
        return edgesOf(ends, weights, (end, weight) -> new Edge(starts.nextInt(), end, weight));
    }

    static List<Edge> edgesOf(int[] others, int @Nullable [] weights, BiFunction<Integer, Integer, Edge> edge) {
        int count = Arguments.lengthOf(others, "ranks");
        int[] given = weights == null ? null : Arguments.first(count, weights, "weights");
        List<Edge> edges = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            edges.add(edge.apply(others[i], given == null ? 1 : given[i]));
        }
        return edges;
    }

    private GraphCommunicator graph() {
        return (GraphCommunicator) comm();
    }

    private List<List<Integer>> adjacency() {
        return graph().adjacency().orElseThrow(() -> new MpiException(ErrorClass.TOPOLOGY, "the graph is distributed"));
    }

    @Override
    public GraphComm clone() {
        return dup();
    }

    @Override
    public GraphComm dup() {
        return (GraphComm) super.dup();
    }

    @Override
    public GraphComm iDup() {
        return (GraphComm) super.iDup();
    }

    @Override
    public GraphComm dupWithInfo(Info info) {
        return (GraphComm) super.dupWithInfo(info);
    }

    /** Returns the index and edges of a whole graph. */
    public GraphParms getDims() {
        return new GraphParms(call(this::adjacency));
    }

    /** Returns the neighbors of any rank of a whole graph. */
    public int[] getNeighbors(int rank) {
        return call(() -> {
            List<List<Integer>> all = adjacency();
            if (rank < 0 || rank >= all.size()) {
                throw new MpiException(
                        ErrorClass.RANK, "a graph of %d ranks has no rank %d".formatted(all.size(), rank));
            }
            return all.get(rank).stream().mapToInt(Integer::intValue).toArray();
        });
    }

    /** Returns the edges that lead to and from this rank. */
    public DistGraphNeighbors getDistGraphNeighbors() {
        return call(() -> new DistGraphNeighbors(graph().incoming(), graph().outgoing(), isWeighted));
    }

    /** Returns the rank that this process would have in such a graph, or {@link MPI#UNDEFINED}. */
    public int map(int[] index, int[] edges) {
        run(this::checkOpen);
        return call(() -> placeAmong(neighborsOf(index, edges).length));
    }
}
