package io.tutti.samples;

import io.tutti.Mpi;
import java.util.List;
import java.util.OptionalLong;

/** How a sample reads its arguments, and how one that checks itself ends. */
final class Usage {
    private Usage() {}

    /** Returns whether the arguments ask for help, which it then prints once. */
    static boolean helps(Mpi mpi, String[] args, String usage) {
        boolean isAsked = List.of(args).contains("--help");
        if (isAsked && mpi.world().rank() == 0) {
            System.out.println("usage: " + usage);
        }
        return isAsked;
    }

    /** Returns the one optional argument, or ends the job if it is not a number in range. */
    static long number(Mpi mpi, String[] args, String usage, long fallback, long least, long most) {
        if (args.length == 0) {
            return fallback;
        }
        String text = String.join(" ", args);
        OptionalLong number = parse(text, least, most);
        if (number.isEmpty()) {
            refuse(mpi, "'" + text + "' is not a number from " + least + " to " + most, usage);
        }
        return number.orElseThrow();
    }

    /** Returns the number in a text, if it is one from {@code least} to {@code most}, which are not negative. */
    static OptionalLong parse(String text, long least, long most) {
        long number = text.matches("\\d{1,18}") ? Long.parseLong(text) : -1;
        return number < least || number > most ? OptionalLong.empty() : OptionalLong.of(number);
    }

    /** Ends the job. It does not return. */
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
