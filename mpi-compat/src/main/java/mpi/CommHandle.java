package mpi;

import io.tutti.CartesianCommunicator;
import io.tutti.Communicator;
import io.tutti.GraphCommunicator;
import io.tutti.Intercommunicator;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** What every part of {@link Comm} needs: the communicator beneath, and this rank's place in it. */
abstract class CommHandle extends AttributedHandle {
    @Nullable
    Communicator communicator;

    int rank;
    int size;

    /** How many ranks it addresses: those of the remote group, if there is one. */
    int peers;

    boolean isInter;

    /** This handle until it is freed, and its persistent requests for objects. */
    final AtomicInteger users = new AtomicInteger(1);

    CommHandle(@Nullable Communicator communicator) {
        if (communicator != null) {
            bind(communicator);
        }
    }

    final void bind(Communicator beneath) {
        communicator = beneath;
        rank = beneath.rank();
        size = beneath.size();
        isInter = beneath instanceof Intercommunicator;
        peers = beneath instanceof Intercommunicator inter ? inter.remoteSize() : size;
    }

    final void release(Communicator beneath) {
        if (users.decrementAndGet() == 0) {
            beneath.close();
        }
    }

    final Communicator comm() {
        return Arguments.open(communicator, ErrorClass.COMM, "the communicator is null or freed");
    }

    @Override
    final void checkOpen() {
        comm();
    }

    final boolean isRoot(int root) {
        return root == (isInter ? MPI.ROOT : rank);
    }

    /** Whether this rank has a block of its own, which none in the root's group of an intercommunicator has. */
    final boolean hasBlock(int root) {
        return !isInter || root >= 0;
    }

    /** Which block is this rank's in a call in place. It throws where there are no such calls. */
    final int slotInPlace() {
        if (isInter) {
            throw new MpiException(ErrorClass.ARG, "an intercommunicator has no calls in place");
        }
        return rank;
    }

    final int inDegree() {
        return comm() instanceof GraphCommunicator graph ? graph.incoming().size() : gridDegree();
    }

    final int outDegree() {
        return comm() instanceof GraphCommunicator graph ? graph.outgoing().size() : gridDegree();
    }

    private int gridDegree() {
        if (comm() instanceof CartesianCommunicator cartesian) {
            return 2 * cartesian.grid().dimensions();
        }
        throw new MpiException(ErrorClass.TOPOLOGY, comm() + " has no topology, and so no neighbors");
    }

    final Slots slots(Items items) {
        return slots(items.buf(), items.offset(), items.count(), items.type());
    }

    final Slots slots(@Nullable Object buf, long offset, long count, Datatype type) {
        return new Slots(buf, offset, count, type, comm().objectPolicy());
    }
}
