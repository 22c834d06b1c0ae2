package mpi;

import io.tutti.CartesianCommunicator;
import io.tutti.Communicator;
import io.tutti.Grid;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A communicator whose ranks form a grid. Every instance is a {@link Cartcomm}. */
public class CartComm extends Intracomm {
    CartComm(@Nullable Communicator communicator) {
        super(communicator);
    }

    @Override
    CartComm over(Communicator duplicate) {
        return new Cartcomm(duplicate);
    }

    static Grid gridOf(int[] dims, boolean[] periods) {
        Grid grid = Grid.of(dims);
        return grid.periodicIn(firstFlags(periods, dims.length));
    }

    private static boolean[] firstFlags(boolean[] flags, int dimensions) {
        if (Arguments.present(flags, ErrorClass.ARG, "array of flags").length < dimensions) {
            throw new MpiException(
                    ErrorClass.ARG, "%d dimensions need as many flags, not %d".formatted(dimensions, flags.length));
        }
        return Arrays.copyOf(flags, dimensions);
    }

    private CartesianCommunicator cartesian() {
        return (CartesianCommunicator) comm();
    }

    private Grid grid() {
        return cartesian().grid();
    }

    @Override
    public CartComm clone() {
        return dup();
    }

    @Override
    public CartComm dup() {
        return (CartComm) super.dup();
    }

    @Override
    public CartComm iDup() {
        return (CartComm) super.iDup();
    }

    @Override
    public CartComm dupWithInfo(Info info) {
        return (CartComm) super.dupWithInfo(info);
    }

    /** Returns the grid, and this rank's place in it. */
    public CartParms getTopo() {
        return call(() -> new CartParms(grid(), rank));
    }

    /** Returns the rank at a place. Coordinates wrap around in periodic dimensions. */
    public int getRank(int[] coords) {
        return call(() -> grid().rankAt(Arguments.first(grid().dimensions(), coords, "coordinates")));
    }

    /** Returns where a rank is. */
    public int[] getCoords(int rank) {
        return call(() -> grid().coordinatesOf(rank));
    }

    /** Returns whom this rank receives from and sends to, when all pass data {@code disp} steps up a dimension. */
    public ShiftParms shift(int direction, int disp) {
        return new ShiftParms(call(() -> cartesian().shift(direction, disp)));
    }

    /** Cuts the grid into slices that keep these dimensions, and returns this rank's. */
    public CartComm sub(boolean[] remainDims) {
        return adopt(over(call(() -> cartesian().sub(firstFlags(remainDims, grid().dimensions())))));
    }

    /** Returns the rank that this process would have in such a grid, or {@link MPI#UNDEFINED}. */
    public int map(int[] dims, boolean[] periods) {
        run(this::checkOpen);
        return call(() -> placeAmong(gridOf(dims, periods).size()));
    }

    /** Replaces the zeros in {@code dims} so that the grid has {@code nnodes} ranks and is close to a cube. */
    public static void createDims(int nnodes, int[] dims) {
        Arrays.setAll(dims, Job.call(() -> Grid.balanced(nnodes, dims))::extent);
    }
}
