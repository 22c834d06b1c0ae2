package mpi;

import io.tutti.Communicator;
import org.jspecify.annotations.Nullable;

/** A {@link GraphComm} under the name, and with the methods, that mpiJava gives it. */
public final class Graphcomm extends GraphComm {
    Graphcomm(@Nullable Communicator communicator, boolean isWeighted) {
        super(communicator, isWeighted);
    }

    @Override
    public Graphcomm clone() {
        return (Graphcomm) dup();
    }

    /** Same as {@link #getDims}. */
    public GraphParms Get() {
        return getDims();
    }

    /** Same as {@link #getNeighbors}. */
    public int[] Neighbours(int rank) {
        return getNeighbors(rank);
    }

    /** Same as {@link #map}. */
    public int Map(int[] index, int[] edges) {
        return map(index, edges);
    }
}
