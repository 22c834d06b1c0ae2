package mpi;

import io.tutti.Grid;
import java.util.stream.IntStream;

/** A grid, and one rank's place in it. */
public final class CartParms {

    /** The ranks along each dimension. */
    public int[] dims;

    /** Whether each dimension wraps around. */
    public boolean[] periods;

    /** Where the rank is. */
    public int[] coords;

    CartParms(Grid grid, int rank) {
        dims = IntStream.range(0, grid.dimensions()).map(grid::extent).toArray();
        coords = grid.coordinatesOf(rank);
        periods = new boolean[dims.length];
        for (int i = 0; i < periods.length; i++) {
            periods[i] = grid.isPeriodic(i);
        }
    }

    /** Returns the number of dimensions. */
    public int getDimCount() {
        return dims.length;
    }

    /** Returns one of {@link #dims}. */
    public int getDim(int i) {
        return dims[i];
    }

    /** Returns one of {@link #periods}. */
    public boolean getPeriod(int i) {
        return periods[i];
    }

    /** Returns one of {@link #coords}. */
    public int getCoord(int i) {
        return coords[i];
    }
}
