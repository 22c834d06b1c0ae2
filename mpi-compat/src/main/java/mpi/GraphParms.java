package mpi;

import java.util.List;

/** A whole graph, as {@link Intracomm#createGraph} takes it. */
public final class GraphParms {

    /** Where each rank's edges end. */
    public int[] index;

    /** The neighbors of all ranks. */
    public int[] edges;

    /** Creates an empty graph. */
    public GraphParms() {
        this(List.of());
    }

    GraphParms(List<List<Integer>> neighbors) {
        index = neighbors.stream().mapToInt(List::size).toArray();
        for (int i = 1; i < index.length; i++) {
            index[i] += index[i - 1];
        }
        edges = neighbors.stream()
                .flatMap(List::stream)
                .mapToInt(Integer::intValue)
                .toArray();
    }

    /** Returns the number of ranks. */
    public int getIndexCount() {
        return index.length;
    }

    /** Returns one of {@link #index}. */
    public int getIndex(int i) {
        return index[i];
    }

    /** Returns the number of edges. */
    public int getEdgeCount() {
        return edges.length;
    }

    /** Returns one of {@link #edges}. */
    public int getEdge(int i) {
        return edges[i];
    }
}
