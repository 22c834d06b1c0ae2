package mpi;

import io.tutti.Blocks;
import io.tutti.Communicator;
import io.tutti.Intercommunicator;
import io.tutti.buffer.Buffer;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import org.jspecify.annotations.Nullable;

/** The barrier, and the collectives of {@link Comm} that move data to or from a root. */
abstract class CommRooted extends CommMessages {
    CommRooted(@Nullable Communicator communicator) {
        super(communicator);
    }

    final boolean isRoot(int root) {
        return root == (isInter ? MPI.ROOT : rank);
    }

    /** A rank's own block. In the root's group of an intercommunicator there is none. */
    final @Nullable Buffer<Object> own(@Nullable Object buf, int offset, int count, Datatype type, int root) {
        return isInter && root < 0 ? null : Views.of(buf, offset, count, type);
    }

    /** The root's equal blocks. Other ranks' arguments are not looked at. */
    final @Nullable Buffer<Object> all(@Nullable Object buf, int offset, int count, Datatype type, int root) {
        return result(buf, offset, (long) peers * count, type, root);
    }

    final @Nullable Buffer<Object> result(@Nullable Object buf, int offset, long count, Datatype type, int root) {
        return isRoot(root) ? Views.of(buf, offset, count, type) : null;
    }

    final @Nullable Blocks blocks(
            @Nullable Object buf, int offset, int[] counts, int[] displs, Datatype type, int root) {
        return isRoot(root) ? Views.blocks(buf, offset, peers, counts, displs, type) : null;
    }

    private @Nullable Buffer<Object> allOrOwn(@Nullable Object buf, int count, Datatype type, int root) {
        return isRoot(root) ? all(buf, 0, count, type, root) : own(buf, 0, count, type, root);
    }

    final Blocks inPlace(@Nullable Object buf, int[] counts, int[] displs, Datatype type) {
        checkIntra();
        return Views.blocks(buf, 0, peers, counts, displs, type);
    }

    final void checkIntra() {
        if (comm() instanceof Intercommunicator) {
            throw new MpiException(ErrorClass.ARG, "an intercommunicator has no calls in place");
        }
    }

    /** Returns once all ranks have called it. */
    public void barrier() {
        run(() -> comm().barrier());
    }

    /** Starts the {@code barrier} that has these arguments. */
    public Request iBarrier() {
        return start(null, () -> comm().nonBlocking().barrier());
    }

    /** Copies the root's data to every rank. */
    public void bcast(@Nullable Object buf, int count, Datatype type, int root) {
        run(() -> comm().broadcast(root == MPI.PROC_NULL ? null : Views.of(buf, count, type), root));
    }

    /** Starts the {@code bcast} that has these arguments. */
    public Request iBcast(@Nullable Object buf, int count, Datatype type, int root) {
        return start(
                null,
                () -> comm().nonBlocking().broadcast(root == MPI.PROC_NULL ? null : Views.of(buf, count, type), root));
    }

    /** Collects an equal block from each rank at the root. */
    public void gather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root) {
        run(() -> comm().gather(
                        own(sendbuf, 0, sendcount, sendtype, root), all(recvbuf, 0, recvcount, recvtype, root), root));
    }

    /** Starts the {@code gather} that has these arguments. */
    public Request iGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root) {
        return start(
                null,
                () -> comm().nonBlocking()
                        .gather(
                                own(sendbuf, 0, sendcount, sendtype, root),
                                all(recvbuf, 0, recvcount, recvtype, root),
                                root));
    }

    /** Gathers in place: the root's block is in its slot, and the others' at the start of their buffers. */
    public void gather(@Nullable Object buf, int count, Datatype type, int root) {
        run(() -> {
            Buffer<?> data = allOrOwn(buf, count, type, root);
            comm().gather(data, data, root);
        });
    }

    /** Starts the {@code gather} that has these arguments. */
    public Request iGather(@Nullable Object buf, int count, Datatype type, int root) {
        return start(null, () -> {
            Buffer<?> data = allOrOwn(buf, count, type, root);
            return comm().nonBlocking().gather(data, data, root);
        });
    }

    /** Gathers blocks of any size and place. */
    public void gatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype,
            int root) {
        run(() -> comm().gatherv(
                        own(sendbuf, 0, sendcount, sendtype, root),
                        blocks(recvbuf, 0, recvcount, displs, recvtype, root),
                        root));
    }

    /** Starts the {@code gatherv} that has these arguments. */
    public Request iGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype,
            int root) {
        return start(
                null,
                () -> comm().nonBlocking()
                        .gatherv(
                                own(sendbuf, 0, sendcount, sendtype, root),
                                blocks(recvbuf, 0, recvcount, displs, recvtype, root),
                                root));
    }

    /** The root's side of a gatherv in place. */
    public void gatherv(@Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root) {
        run(() -> {
            Blocks all = inPlace(recvbuf, recvcount, displs, recvtype);
            comm().gatherv(all.get(rank), all, root);
        });
    }

    /** Starts the {@code gatherv} that has these arguments. */
    public Request iGatherv(@Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root) {
        return start(null, () -> {
            Blocks all = inPlace(recvbuf, recvcount, displs, recvtype);
            return comm().nonBlocking().gatherv(all.get(rank), all, root);
        });
    }

    /** The other ranks' side of a gatherv. */
    public void gatherv(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root) {
        run(() -> comm().gatherv(own(sendbuf, 0, sendcount, sendtype, root), null, root));
    }

    /** Starts the {@code gatherv} that has these arguments. */
    public Request iGatherv(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root) {
        return start(null, () -> comm().nonBlocking().gatherv(own(sendbuf, 0, sendcount, sendtype, root), null, root));
    }

    /** Deals the root's equal blocks to the ranks. */
    public void scatter(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root) {
        run(() -> comm().scatter(
                        all(sendbuf, 0, sendcount, sendtype, root), own(recvbuf, 0, recvcount, recvtype, root), root));
    }

    /** Starts the {@code scatter} that has these arguments. */
    public Request iScatter(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root) {
        return start(
                null,
                () -> comm().nonBlocking()
                        .scatter(
                                all(sendbuf, 0, sendcount, sendtype, root),
                                own(recvbuf, 0, recvcount, recvtype, root),
                                root));
    }

    /** Scatters in place: the root's block stays, and the others' arrive at the start of their buffers. */
    public void scatter(@Nullable Object buf, int count, Datatype type, int root) {
        run(() -> {
            Buffer<?> data = allOrOwn(buf, count, type, root);
            comm().scatter(data, data, root);
        });
    }

    /** Starts the {@code scatter} that has these arguments. */
    public Request iScatter(@Nullable Object buf, int count, Datatype type, int root) {
        return start(null, () -> {
            Buffer<?> data = allOrOwn(buf, count, type, root);
            return comm().nonBlocking().scatter(data, data, root);
        });
    }

    /** Scatters blocks of any size and place. */
    public void scatterv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root) {
        run(() -> comm().scatterv(
                        blocks(sendbuf, 0, sendcount, sdispls, sendtype, root),
                        own(recvbuf, 0, recvcount, recvtype, root),
                        root));
    }

    /** Starts the {@code scatterv} that has these arguments. */
    public Request iScatterv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root) {
        return start(
                null,
                () -> comm().nonBlocking()
                        .scatterv(
                                blocks(sendbuf, 0, sendcount, sdispls, sendtype, root),
                                own(recvbuf, 0, recvcount, recvtype, root),
                                root));
    }

    /** The root's side of a scatterv in place. */
    public void scatterv(@Nullable Object sendbuf, int[] sendcount, int[] sdispls, Datatype sendtype, int root) {
        run(() -> {
            Blocks all = inPlace(sendbuf, sendcount, sdispls, sendtype);
            comm().scatterv(all, all.get(rank), root);
        });
    }

    /** Starts the {@code scatterv} that has these arguments. */
    public Request iScatterv(@Nullable Object sendbuf, int[] sendcount, int[] sdispls, Datatype sendtype, int root) {
        return start(null, () -> {
            Blocks all = inPlace(sendbuf, sendcount, sdispls, sendtype);
            return comm().nonBlocking().scatterv(all, all.get(rank), root);
        });
    }

    /** The other ranks' side of a scatterv. */
    public void scatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root) {
        run(() -> comm().scatterv(null, own(recvbuf, 0, recvcount, recvtype, root), root));
    }

    /** Starts the {@code scatterv} that has these arguments. */
    public Request iScatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root) {
        return start(null, () -> comm().nonBlocking().scatterv(null, own(recvbuf, 0, recvcount, recvtype, root), root));
    }
}
