package io.tutti;

import io.tutti.internal.api.CommunicatorFactory;
import io.tutti.internal.api.CommunicatorState;
import io.tutti.internal.api.Topologies;

/** A communicator whose ranks form a {@link Grid}. A rank's neighbors are the lower and upper one of each dimension. */
public final class CartesianCommunicator extends Communicator {
    private final Grid grid;

    CartesianCommunicator(CommunicatorState context, Grid grid) {
        super(context);
        this.grid = grid;
    }

    /** Returns the grid, which converts between any rank and its coordinates. */
    public Grid grid() {
        open("grid");
        return grid;
    }

    /** Returns where this rank is. */
    public int[] coordinates() {
        return grid.coordinatesOf(open("coordinates").rank());
    }

    /** Returns whom this rank receives from and sends to, when all pass data {@code distance} steps up a dimension. */
    public Grid.Shift shift(int dimension, int distance) {
        return context.call("shift", () -> grid.shift(context.rank(), dimension, distance));
    }

    /**
     * Cuts the grid into slices that keep these dimensions, and returns this rank's. Collective; it sends nothing.
     *
     * @param dimensions their indices, each at most once. C's flags go to {@link #sub(boolean[])}.
     */
    public CartesianCommunicator sub(int... dimensions) {
        return context.call("sub", () -> sliceKeeping(dimensions));
    }

    /** Like {@link #sub(int...)}, with one flag for each dimension, as in {@code MPI_Cart_sub}. */
    public CartesianCommunicator sub(boolean[] flags) {
        return context.call("sub", () -> sliceKeeping(grid.indicesOf(flags)));
    }

    private CartesianCommunicator sliceKeeping(int[] dimensions) {
        Grid part = grid.keep(dimensions);
        if (context.rank() == 0) {
            Grid.warnIfFlags("sub", dimensions);
        }
        Group slice = group().include(grid.slice(context.rank(), dimensions));
        CommunicatorState child = CommunicatorFactory.subset(
                        context, slice.members, Topologies.ofGrid(part, slice.rank()))
                .orElseThrow();
        return adopt(new CartesianCommunicator(child, part));
    }

    @Override
    public CartesianCommunicator duplicate() {
        return duplicateAs(duplicate -> new CartesianCommunicator(duplicate, grid));
    }
}
