package mpi;

import io.tutti.Grid;

/** The two ends of a shift. Beyond an edge of the grid, an end is {@link MPI#PROC_NULL}. */
public final class ShiftParms {

    /** Whom to receive from. */
    public int rank_source;

    /** Whom to send to. */
    public int rank_dest;

    ShiftParms(Grid.Shift shift) {
        rank_source = shift.source();
        rank_dest = shift.destination();
    }

    /** Returns {@link #rank_source}. */
    public int getRankSource() {
        return rank_source;
    }

    /** Returns {@link #rank_dest}. */
    public int getRankDest() {
        return rank_dest;
    }
}
