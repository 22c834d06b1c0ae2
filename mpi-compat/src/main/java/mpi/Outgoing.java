package mpi;

import io.tutti.Communicator;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.op.BooleanOp;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Serialises what one rank gives to one collective, so that a failure there fails the call on every rank. */
final class Outgoing {
    private final CommHandle ranks;
    private @Nullable MpiException failure;

    Outgoing(CommHandle ranks) {
        this.ranks = ranks;
    }

    /** A failure is kept for {@link #then}. */
    byte[] encode(Slots slots) {
        try {
            return slots.encode();
        } catch (MpiException e) {
            failure = e;
            return new byte[0];
        }
    }

    /** Returns a call that takes its steps if all ranks could serialise their objects. */
    Collective then(Consumer<Communicator> steps) {
        return Collective.ofSteps(comm -> {
            boolean anyFailed = comm.allreduce(failure != null, BooleanOp.LOR);
            if (ranks.isInter) {
                // That told of the other group, which now passes on what it heard of this one.
                anyFailed |= comm.allreduce(anyFailed, BooleanOp.LOR);
            }
            if (anyFailed) {
                throw failure != null
                        ? failure
                        : new MpiException(ErrorClass.TYPE, "another rank cannot serialise its objects");
            }
            steps.accept(comm);
        });
    }
}
