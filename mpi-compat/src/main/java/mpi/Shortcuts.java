package mpi;

import io.tutti.Communicator;
import io.tutti.error.MpiException;
import org.jspecify.annotations.Nullable;

/**
 * The blocking collectives that programs call in tight loops, without the allocations of a {@link Collective}. Each
 * makes the call only in the plain case, which is primitives that need no copy within one group, and returns whether
 * it did.
 */
@SuppressWarnings("ReferenceEquality") // the very same memory
final class Shortcuts {
    private final CommHandle ranks;
    private final RecentView broadcasts = new RecentView();
    private final RecentView inputs = new RecentView();
    private final RecentView results = new RecentView();

    Shortcuts(CommHandle ranks) {
        this.ranks = ranks;
    }

    boolean broadcast(@Nullable Object buf, int offset, int count, Datatype type, int root) {
        if (!isPlain(type)) {
            return false;
        }
        try {
            open().broadcast(broadcasts.of(buf, offset, count, type), root);
            return true;
        } catch (MpiException e) {
            throw ranks.handler.handle(e);
        }
    }

    boolean reduce(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int count,
            Datatype type,
            Op op,
            int root) {
        if (!isPlain(type) || mayOverlap(sendbuf, sendoffset, recvbuf, recvoffset)) {
            return false;
        }
        try {
            open().reduce(
                            inputs.of(sendbuf, sendoffset, count, type),
                            root == ranks.rank ? results.of(recvbuf, recvoffset, count, type) : null,
                            Op.on(op, type),
                            root);
            return true;
        } catch (MpiException e) {
            throw ranks.handler.handle(e);
        }
    }

    boolean allreduce(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int count,
            Datatype type,
            Op op) {
        if (!isPlain(type) || mayOverlap(sendbuf, sendoffset, recvbuf, recvoffset)) {
            return false;
        }
        try {
            open().allreduce(
                            inputs.of(sendbuf, sendoffset, count, type),
                            results.of(recvbuf, recvoffset, count, type),
                            Op.on(op, type));
            return true;
        } catch (MpiException e) {
            throw ranks.handler.handle(e);
        }
    }

    boolean alltoall(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype) {
        if (!isPlain(sendtype) || sendbuf == recvbuf) {
            return false;
        }
        try {
            open().alltoall(
                            inputs.of(sendbuf, sendoffset, (long) sendcount * ranks.size, sendtype),
                            results.of(recvbuf, recvoffset, (long) recvcount * ranks.size, recvtype));
            return true;
        } catch (MpiException e) {
            throw ranks.handler.handle(e);
        }
    }

    private boolean isPlain(Datatype type) {
        return !ranks.isInter && !Datatype.isObject(type);
    }

    /** At the very same place, Tutti reduces in place. */
    private static boolean mayOverlap(
            @Nullable Object sendbuf, int sendoffset, @Nullable Object recvbuf, int recvoffset) {
        return sendbuf == recvbuf && sendoffset != recvoffset;
    }

    private Communicator open() {
        Job.check();
        return ranks.comm();
    }
}
