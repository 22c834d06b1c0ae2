package mpi;

import io.tutti.Communicator;
import org.jspecify.annotations.Nullable;

/** The collectives that only an {@link Intracomm} has: Open MPI's scans, and all those of mpiJava and MPJ Express. */
abstract class IntracommCollectives extends Comm {
    IntracommCollectives(@Nullable Communicator communicator) {
        super(communicator);
    }

    /** Gives each rank the data of the ranks up to it, combined. */
    public void scan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
        perform(() -> reductions.scan(Items.input(sendbuf, count, type), new Items(recvbuf, count, type), op));
    }

    /** Starts the {@code scan} that has these arguments. */
    public Request iScan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
        return begin(() -> reductions.scan(Items.input(sendbuf, count, type), new Items(recvbuf, count, type), op));
    }

    /** Like the other {@code scan}, in place: one buffer has the input and gets the result. */
    public void scan(@Nullable Object buf, int count, Datatype type, Op op) {
        scan(null, buf, count, type, op);
    }

    /** Starts the {@code scan} in place. */
    public Request iScan(@Nullable Object buf, int count, Datatype type, Op op) {
        return iScan(null, buf, count, type, op);
    }

    /** Gives each rank the data of the ranks before it, combined. Rank 0's buffer is left alone. */
    public void exScan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
        perform(() -> reductions.exscan(Items.input(sendbuf, count, type), new Items(recvbuf, count, type), op));
    }

    /** Starts the {@code exScan} that has these arguments. */
    public Request iExScan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
        return begin(() -> reductions.exscan(Items.input(sendbuf, count, type), new Items(recvbuf, count, type), op));
    }

    /** Like the other {@code exScan}, in place: one buffer has the input and gets the result. */
    public void exScan(@Nullable Object buf, int count, Datatype type, Op op) {
        exScan(null, buf, count, type, op);
    }

    /** Starts the {@code exScan} in place. */
    public Request iExScan(@Nullable Object buf, int count, Datatype type, Op op) {
        return iExScan(null, buf, count, type, op);
    }

    /** Same as {@link #barrier}. */
    public void Barrier() {
        barrier();
    }

    /** Like {@code bcast}, with offsets. */
    public void Bcast(@Nullable Object buf, int offset, int count, Datatype type, int root) {
        if (!shortcuts.broadcast(buf, offset, count, type, root)) {
            perform(() -> movements.broadcast(new Items(buf, offset, count, type), root));
        }
    }

    /** Like {@code gather}, with offsets. */
    public void Gather(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root) {
        perform(() -> movements.gather(
                new Items(sendbuf, sendoffset, sendcount, sendtype),
                new Items(recvbuf, recvoffset, recvcount, recvtype),
                root));
    }

    /** Like {@code gatherv}, with offsets. */
    public void Gatherv(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int[] recvcount,
            int[] displs,
            Datatype recvtype,
            int root) {
        perform(() -> movements.gatherv(
                new Items(sendbuf, sendoffset, sendcount, sendtype),
                new Parts(recvbuf, recvoffset, recvcount, displs, recvtype),
                root));
    }

    /** Like {@code scatter}, with offsets. */
    public void Scatter(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root) {
        perform(() -> movements.scatter(
                new Items(sendbuf, sendoffset, sendcount, sendtype),
                new Items(recvbuf, recvoffset, recvcount, recvtype),
                root));
    }

    /** Like {@code scatterv}, with offsets. */
    public void Scatterv(
            @Nullable Object sendbuf,
            int sendoffset,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root) {
        perform(() -> movements.scatterv(
                new Parts(sendbuf, sendoffset, sendcount, sdispls, sendtype),
                new Items(recvbuf, recvoffset, recvcount, recvtype),
                root));
    }

    /** Like {@code allGather}, with offsets. */
    public void Allgather(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype) {
        perform(() -> movements.allgather(
                new Items(sendbuf, sendoffset, sendcount, sendtype),
                new Items(recvbuf, recvoffset, recvcount, recvtype)));
    }

    /** Like {@code allGatherv}, with offsets. */
    public void Allgatherv(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int[] recvcount,
            int[] displs,
            Datatype recvtype) {
        perform(() -> movements.allgatherv(
                new Items(sendbuf, sendoffset, sendcount, sendtype),
                new Parts(recvbuf, recvoffset, recvcount, displs, recvtype)));
    }

    /** Like {@code allToAll}, with offsets. */
    public void Alltoall(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype) {
        if (!shortcuts.alltoall(sendbuf, sendoffset, sendcount, sendtype, recvbuf, recvoffset, recvcount, recvtype)) {
            perform(() -> movements.alltoall(
                    new Items(sendbuf, sendoffset, sendcount, sendtype),
                    new Items(recvbuf, recvoffset, recvcount, recvtype)));
        }
    }

    /** Like {@code allToAllv}, with offsets. */
    public void Alltoallv(
            @Nullable Object sendbuf,
            int sendoffset,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int[] recvcount,
            int[] displs,
            Datatype recvtype) {
        perform(() -> movements.alltoallv(
                new Parts(sendbuf, sendoffset, sendcount, sdispls, sendtype),
                new Parts(recvbuf, recvoffset, recvcount, displs, recvtype)));
    }

    /** Like {@code reduce}, with offsets. */
    public void Reduce(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int count,
            Datatype type,
            Op op,
            int root) {
        if (!shortcuts.reduce(sendbuf, sendoffset, recvbuf, recvoffset, count, type, op, root)) {
            perform(() -> reductions.reduce(
                    new Items(sendbuf, sendoffset, count, type),
                    new Items(recvbuf, recvoffset, count, type),
                    op,
                    root));
        }
    }

    /** Like {@code allReduce}, with offsets. */
    public void Allreduce(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int count,
            Datatype type,
            Op op) {
        if (!shortcuts.allreduce(sendbuf, sendoffset, recvbuf, recvoffset, count, type, op)) {
            perform(() -> reductions.allreduce(
                    new Items(sendbuf, sendoffset, count, type), new Items(recvbuf, recvoffset, count, type), op));
        }
    }

    /** Like {@code scan}, with offsets. */
    public void Scan(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int count,
            Datatype type,
            Op op) {
        perform(() -> reductions.scan(
                new Items(sendbuf, sendoffset, count, type), new Items(recvbuf, recvoffset, count, type), op));
    }

    /** Like {@code reduceScatter}, with offsets. */
    public void Reduce_scatter(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int[] recvcounts,
            Datatype type,
            Op op) {
        perform(() -> reductions.reduceScatter(
                new Items(sendbuf, sendoffset, 0, type), new Items(recvbuf, recvoffset, 0, type), recvcounts, op));
    }
}
