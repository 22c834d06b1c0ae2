package mpi;

import io.tutti.Communicator;
import io.tutti.error.MpiException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The barrier, and the collectives of {@link Comm} that move data to or from a root. */
abstract class CommRooted extends CommMessages {
    final Movements movements = new Movements(this);
    final Shortcuts shortcuts = new Shortcuts(this);

    CommRooted(@Nullable Communicator communicator) {
        super(communicator);
    }

    final void perform(Supplier<Collective> description) {
        Job.check();
        try {
            Communicator beneath = comm();
            description.get().blocking().accept(beneath);
        } catch (MpiException e) {
            throw handler.handle(e);
        }
    }

    final Request begin(Supplier<Collective> description) {
        return start(null, () -> {
            Communicator beneath = comm();
            return description.get().started().apply(beneath);
        });
    }

    private @Nullable Items ownUnlessRoot(Items data, int root) {
        return root == rank && !isInter ? null : data;
    }

    /** Returns once all ranks have called it. */
    public void barrier() {
        run(() -> comm().barrier());
    }

    /** Starts {@link #barrier}. */
    public Request iBarrier() {
        return start(null, () -> comm().nonBlocking().barrier());
    }

    /** Copies the root's data to every rank. */
    public void bcast(@Nullable Object buf, int count, Datatype type, int root) {
        if (!shortcuts.broadcast(buf, 0, count, type, root)) {
            perform(() -> movements.broadcast(new Items(buf, count, type), root));
        }
    }

    /** Starts the {@code bcast} that has these arguments. */
    public Request iBcast(@Nullable Object buf, int count, Datatype type, int root) {
        return begin(() -> movements.broadcast(new Items(buf, count, type), root));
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
        perform(() -> movements.gather(
                new Items(sendbuf, sendcount, sendtype), new Items(recvbuf, recvcount, recvtype), root));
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
        return begin(() -> movements.gather(
                new Items(sendbuf, sendcount, sendtype), new Items(recvbuf, recvcount, recvtype), root));
    }

    /** Gathers in place: the root's block is in its slot, and the others' at the start of their buffers. */
    public void gather(@Nullable Object buf, int count, Datatype type, int root) {
        Items data = new Items(buf, count, type);
        perform(() -> movements.gather(ownUnlessRoot(data, root), data, root));
    }

    /** Starts the {@code gather} that has these arguments. */
    public Request iGather(@Nullable Object buf, int count, Datatype type, int root) {
        Items data = new Items(buf, count, type);
        return begin(() -> movements.gather(ownUnlessRoot(data, root), data, root));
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
        perform(() -> movements.gatherv(
                new Items(sendbuf, sendcount, sendtype), new Parts(recvbuf, 0, recvcount, displs, recvtype), root));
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
        return begin(() -> movements.gatherv(
                new Items(sendbuf, sendcount, sendtype), new Parts(recvbuf, 0, recvcount, displs, recvtype), root));
    }

    /** The root's side of a gatherv in place. */
    public void gatherv(@Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root) {
        perform(() -> movements.gatherv(null, new Parts(recvbuf, 0, recvcount, displs, recvtype), root));
    }

    /** Starts the {@code gatherv} that has these arguments. */
    public Request iGatherv(@Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root) {
        return begin(() -> movements.gatherv(null, new Parts(recvbuf, 0, recvcount, displs, recvtype), root));
    }

    /** The other ranks' side of a gatherv. */
    public void gatherv(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root) {
        perform(() -> movements.gatherv(new Items(sendbuf, sendcount, sendtype), Parts.none(sendtype), root));
    }

    /** Starts the {@code gatherv} that has these arguments. */
    public Request iGatherv(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root) {
        return begin(() -> movements.gatherv(new Items(sendbuf, sendcount, sendtype), Parts.none(sendtype), root));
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
        perform(() -> movements.scatter(
                new Items(sendbuf, sendcount, sendtype), new Items(recvbuf, recvcount, recvtype), root));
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
        return begin(() -> movements.scatter(
                new Items(sendbuf, sendcount, sendtype), new Items(recvbuf, recvcount, recvtype), root));
    }

    /** Scatters in place: the root's block stays, and the others' arrive at the start of their buffers. */
    public void scatter(@Nullable Object buf, int count, Datatype type, int root) {
        Items data = new Items(buf, count, type);
        perform(() -> movements.scatter(data, ownUnlessRoot(data, root), root));
    }

    /** Starts the {@code scatter} that has these arguments. */
    public Request iScatter(@Nullable Object buf, int count, Datatype type, int root) {
        Items data = new Items(buf, count, type);
        return begin(() -> movements.scatter(data, ownUnlessRoot(data, root), root));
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
        perform(() -> movements.scatterv(
                new Parts(sendbuf, 0, sendcount, sdispls, sendtype), new Items(recvbuf, recvcount, recvtype), root));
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
        return begin(() -> movements.scatterv(
                new Parts(sendbuf, 0, sendcount, sdispls, sendtype), new Items(recvbuf, recvcount, recvtype), root));
    }

    /** The root's side of a scatterv in place. */
    public void scatterv(@Nullable Object sendbuf, int[] sendcount, int[] sdispls, Datatype sendtype, int root) {
        perform(() -> movements.scatterv(new Parts(sendbuf, 0, sendcount, sdispls, sendtype), null, root));
    }

    /** Starts the {@code scatterv} that has these arguments. */
    public Request iScatterv(@Nullable Object sendbuf, int[] sendcount, int[] sdispls, Datatype sendtype, int root) {
        return begin(() -> movements.scatterv(new Parts(sendbuf, 0, sendcount, sdispls, sendtype), null, root));
    }

    /** The other ranks' side of a scatterv. */
    public void scatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root) {
        perform(() -> movements.scatterv(Parts.none(recvtype), new Items(recvbuf, recvcount, recvtype), root));
    }

    /** Starts the {@code scatterv} that has these arguments. */
    public Request iScatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root) {
        return begin(() -> movements.scatterv(Parts.none(recvtype), new Items(recvbuf, recvcount, recvtype), root));
    }
}
