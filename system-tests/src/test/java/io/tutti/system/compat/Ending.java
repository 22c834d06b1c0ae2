package io.tutti.system.compat;

import static mpi.MPI.INT;

import java.util.Arrays;
import mpi.MPI;

/** A program that ends in the way that its first own argument names, or else prints its arguments. */
public final class Ending {
    public static void main(String[] args) {
        String[] own = MPI.Init(args);
        if (MPI.COMM_WORLD.Rank() == 1 && own[0].equals("abort")) {
            MPI.COMM_WORLD.Abort(42);
        }
        if (MPI.COMM_WORLD.Rank() == 1 && own[0].equals("fatal")) {
            MPI.Errorhandler_set(MPI.ERRORS_ARE_FATAL);
            Checks.fails(MPI.ERR_RANK, () -> MPI.COMM_WORLD.send(null, 0, INT, 99, 0));
        }
        MPI.Finalize();
        System.out.println(args[0] + " " + args.length + " " + Arrays.toString(own));
    }
}
