package io.tutti.system.compat;

import static mpi.MPI.INT;

import java.util.Arrays;
import mpi.Errhandler;
import mpi.MPI;
import mpi.MPIException;

/** A program that ends in the way that its first own argument names, or else prints its arguments. */
public final class Ending {
    public static void main(String[] args) {
        String[] own = MPI.Init(args);
        int last = MPI.COMM_WORLD.Size() - 1;
        if (MPI.COMM_WORLD.Rank() == last && own[0].equals("abort")) {
            MPI.COMM_WORLD.Abort(42);
        }
        if (MPI.COMM_WORLD.Rank() == last && own[0].equals("fatal")) {
            MPI.Errorhandler_set(MPI.ERRORS_ARE_FATAL);
            try {
                MPI.COMM_WORLD.send(null, 0, INT, 99, 0);
            } catch (MPIException e) {
                System.out.println("the handler returned");
            }
        }
        if (own[0].equals("raise")) {
            Errhandler first = MPI.COMM_WORLD.getErrhandler();
            MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
            MPI.COMM_WORLD.callErrhandler(MPI.ERR_ARG);
            MPI.COMM_WORLD.setErrhandler(first);
            try {
                MPI.COMM_WORLD.callErrhandler(MPI.ERR_TAG);
            } catch (MPIException e) {
                System.out.println("the handler threw");
            }
        }
        MPI.Finalize();
        if (own[0].equals("again")) {
            own = MPI.initThread(MPI.THREAD_SINGLE, 0, args);
            MPI.COMM_WORLD.Bcast(own, 0, 1, MPI.OBJECT, 0);
            MPI.Finalize();
            try {
                MPI.Init(own);
            } catch (MPIException tooFewArguments) {
                System.out.print("refused, ");
            }
        }
        System.out.println(args[0] + " " + args.length + " " + Arrays.toString(own));
    }
}
