package mpi;

import io.tutti.Communicator;
import org.jspecify.annotations.Nullable;

/** A {@link CartComm} under the name, and with the methods, that mpiJava gives it. */
public final class Cartcomm extends CartComm {
    Cartcomm(@Nullable Communicator communicator) {
        super(communicator);
    }

    @Override
    public Cartcomm clone() {
        return (Cartcomm) dup();
    }

    /** Same as {@link #getTopo}. */
    public CartParms Get() {
        return getTopo();
    }

    /** Same as {@link #getRank(int[])}. */
    public int Rank(int[] coords) {
        return getRank(coords);
    }

    /** Same as {@link #getCoords}. */
    public int[] Coords(int rank) {
        return getCoords(rank);
    }

    /** Same as {@link #shift}. */
    public ShiftParms Shift(int direction, int disp) {
        return shift(direction, disp);
    }

    /** Same as {@link #sub}. */
    public Cartcomm Sub(boolean[] remainDims) {
        return (Cartcomm) sub(remainDims);
    }

    /** Same as {@link #map}. */
    public int Map(int[] dims, boolean[] periods) {
        return map(dims, periods);
    }

    /** Same as {@link #createDims}. */
    public static void Dims_create(int nnodes, int[] dims) {
        createDims(nnodes, dims);
    }
}
