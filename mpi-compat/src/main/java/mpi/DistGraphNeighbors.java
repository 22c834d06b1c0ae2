package mpi;

import io.tutti.Edge;
import java.util.List;

/** The edges that lead to and from one rank of a graph. */
public final class DistGraphNeighbors {
    private final List<Edge> incoming;
    private final List<Edge> outgoing;
    private final boolean isWeighted;

    DistGraphNeighbors(List<Edge> incoming, List<Edge> outgoing, boolean isWeighted) {
        this.incoming = incoming;
        this.outgoing = outgoing;
        this.isWeighted = isWeighted;
    }

    /** Returns the number of incoming edges. */
    public int getInDegree() {
        return incoming.size();
    }

    /** Returns the number of outgoing edges. */
    public int getOutDegree() {
        return outgoing.size();
    }

    /** Returns whether the graph was given weights. */
    public boolean isWeighted() {
        return isWeighted;
    }

    /** Returns where an incoming edge starts. */
    public int getSource(int i) {
        return incoming.get(i).source();
    }

    /** Returns the weight of an incoming edge. */
    public int getSourceWeight(int i) {
        return incoming.get(i).weight();
    }

    /** Returns where an outgoing edge ends. */
    public int getDestination(int i) {
        return outgoing.get(i).destination();
    }

    /** Returns the weight of an outgoing edge. */
    public int getDestinationWeight(int i) {
        return outgoing.get(i).weight();
    }
}
