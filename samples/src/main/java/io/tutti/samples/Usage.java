package io.tutti.samples;

import io.tutti.Mpi;

/** How a sample that checks itself begins and ends. */
final class Usage {
    private Usage() {}

    /** Returns the one optional argument, or ends the job if it is not a number in range. */
    static long number(Mpi mpi, String[] args, String usage, long fallback, long least, long most) {
        if (args.length == 0) {
            return fallback;
        }
        long number = args.length == 1 && args[0].matches("\\d{1,18}") ? Long.parseLong(args[0]) : -1;
        if (number < least || number > most) {
            refuse(mpi, "'" + String.join(" ", args) + "' is not a number from " + least + " to " + most, usage);
        }
        return number;
    }

    static void refuse(Mpi mpi, String problem, String usage) {
        mpi.abort(2, problem + "\nusage: " + usage);
    }

    /** Prints the summary once, or ends the job with it if the check has failed. */
    static void conclude(Mpi mpi, boolean isRight, String summary) {
        if (!isRight) {
            mpi.abort(1, summary + ": WRONG");
        } else if (mpi.world().rank() == 0) {
            System.out.println(summary + ": verified");
        }
    }
}
