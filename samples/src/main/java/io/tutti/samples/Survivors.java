package io.tutti.samples;

import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.op.LongOp;
import java.util.OptionalLong;

/**
 * Sums squares in steps, and outlives one of its own ranks: that one dies halfway, and the others shrink the
 * communicator and repeat the step. Run it with {@code --on-failure continue}.
 */
public final class Survivors {
    private static final int STEPS = 20;
    private static final long NUMBERS_PER_STEP = 10_000;

    private Survivors() {}

    /** Runs one rank of the sum. */
    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            Communicator world = mpi.world();
            Communicator ranks = world;
            long total = 0;
            for (int step = 0; step < STEPS; ) {
                if (step == STEPS / 2 && world.size() > 1 && world.rank() == world.size() / 2) {
                    // No goodbye and no clean-up, as when a machine loses power.
                    Runtime.getRuntime().halt(1);
                }
                OptionalLong sum = attempt(ranks, step);
                if (sum.isPresent()) {
                    total += sum.getAsLong();
                    step++;
                } else {
                    ranks = ranks.recovery().shrink();
                    if (ranks.rank() == 0) {
                        System.out.println("step " + step + " failed, and " + ranks.size() + " ranks repeat it");
                    }
                }
            }
            long last = STEPS * NUMBERS_PER_STEP - 1;
            long expected = last * (last + 1) * (2 * last + 1) / 6;
            if (total != expected) {
                throw new IllegalStateException("the sum is " + total + ", but should be " + expected);
            }
            if (ranks.rank() == 0) {
                System.out.println("verified on " + ranks.size() + " ranks");
            }
        }
    }

    /** Returns the sum of one step on all ranks that are left, or on none of them. */
    private static OptionalLong attempt(Communicator ranks, int step) {
        long part = 0;
        for (long n = step * NUMBERS_PER_STEP + ranks.rank(); n < (step + 1) * NUMBERS_PER_STEP; n += ranks.size()) {
            part += n * n;
        }
        OptionalLong sum = OptionalLong.empty();
        try {
            sum = OptionalLong.of(ranks.allreduce(part, LongOp.SUM));
        } catch (MpiException e) {
            rethrowUnlessARankFailed(e);
            // Nobody may go on waiting for this rank.
            ranks.recovery().revoke();
        }
        try {
            // A collective can succeed on some ranks and fail on others. An agreement cannot.
            return ranks.recovery().agree(sum.isPresent()) ? sum : OptionalLong.empty();
        } catch (MpiException e) {
            rethrowUnlessARankFailed(e);
            return OptionalLong.empty();
        }
    }

    private static void rethrowUnlessARankFailed(MpiException e) {
        if (!e.errorClass().equals(ErrorClass.PROC_FAILED) && !e.errorClass().equals(ErrorClass.REVOKED)) {
            throw e;
        }
    }
}
