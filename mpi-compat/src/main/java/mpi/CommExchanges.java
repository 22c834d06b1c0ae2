package mpi;

import io.tutti.Blocks;
import io.tutti.CartesianCommunicator;
import io.tutti.Communicator;
import io.tutti.GraphCommunicator;
import io.tutti.buffer.Buffer;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import org.jspecify.annotations.Nullable;

/** The collectives of {@link Comm} that move data among all ranks, or among neighbors. */
abstract class CommExchanges extends CommRooted {
    CommExchanges(@Nullable Communicator communicator) {
        super(communicator);
    }

    /** How many neighbors this rank receives from, or sends to. */
    private int degree(boolean incoming) {
        if (comm() instanceof GraphCommunicator graph) {
            return (incoming ? graph.incoming() : graph.outgoing()).size();
        }
        if (comm() instanceof CartesianCommunicator cartesian) {
            return 2 * cartesian.grid().dimensions();
        }
        throw new MpiException(ErrorClass.TOPOLOGY, comm() + " has no topology, and so no neighbors");
    }

    /** Collects an equal block from each rank on every rank. */
    public void allGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype) {
        run(() -> comm().allgather(
                        Views.of(sendbuf, sendcount, sendtype), Views.of(recvbuf, (long) peers * recvcount, recvtype)));
    }

    /** Starts the {@code allGather} that has these arguments. */
    public Request iAllGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype) {
        return start(
                null,
                () -> comm().nonBlocking()
                        .allgather(
                                Views.of(sendbuf, sendcount, sendtype),
                                Views.of(recvbuf, (long) peers * recvcount, recvtype)));
    }

    /** Gathers on every rank in place: each rank's block is in its slot. */
    public void allGather(@Nullable Object buf, int count, Datatype type) {
        run(() -> {
            checkIntra();
            Buffer<?> all = Views.of(buf, (long) peers * count, type);
            comm().allgather(all, all);
        });
    }

    /** Starts the {@code allGather} that has these arguments. */
    public Request iAllGather(@Nullable Object buf, int count, Datatype type) {
        return start(null, () -> {
            checkIntra();
            Buffer<?> all = Views.of(buf, (long) peers * count, type);
            return comm().nonBlocking().allgather(all, all);
        });
    }

    /** Gathers blocks of any size and place on every rank. */
    public void allGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype) {
        run(() -> comm().allgatherv(
                        Views.of(sendbuf, sendcount, sendtype),
                        Views.blocks(recvbuf, 0, peers, recvcount, displs, recvtype)));
    }

    /** Starts the {@code allGatherv} that has these arguments. */
    public Request iAllGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype) {
        return start(
                null,
                () -> comm().nonBlocking()
                        .allgatherv(
                                Views.of(sendbuf, sendcount, sendtype),
                                Views.blocks(recvbuf, 0, peers, recvcount, displs, recvtype)));
    }

    /** The same in place. */
    public void allGatherv(@Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype) {
        run(() -> {
            Blocks all = inPlace(recvbuf, recvcount, displs, recvtype);
            comm().allgatherv(all.get(rank), all);
        });
    }

    /** Starts the {@code allGatherv} that has these arguments. */
    public Request iAllGatherv(@Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype) {
        return start(null, () -> {
            Blocks all = inPlace(recvbuf, recvcount, displs, recvtype);
            return comm().nonBlocking().allgatherv(all.get(rank), all);
        });
    }

    /** Sends block j of rank i to block i of rank j. */
    public void allToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype) {
        run(() -> comm().alltoall(
                        Views.of(sendbuf, (long) peers * sendcount, sendtype),
                        Views.of(recvbuf, (long) peers * recvcount, recvtype)));
    }

    /** Starts the {@code allToAll} that has these arguments. */
    public Request iAllToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype) {
        return start(
                null,
                () -> comm().nonBlocking()
                        .alltoall(
                                Views.of(sendbuf, (long) peers * sendcount, sendtype),
                                Views.of(recvbuf, (long) peers * recvcount, recvtype)));
    }

    /** Exchanges blocks of any size and place. */
    public void allToAllv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype) {
        run(() -> comm().alltoallv(
                        Views.blocks(sendbuf, 0, peers, sendcount, sdispls, sendtype),
                        Views.blocks(recvbuf, 0, peers, recvcount, displs, recvtype)));
    }

    /** Starts the {@code allToAllv} that has these arguments. */
    public Request iAllToAllv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype) {
        return start(
                null,
                () -> comm().nonBlocking()
                        .alltoallv(
                                Views.blocks(sendbuf, 0, peers, sendcount, sdispls, sendtype),
                                Views.blocks(recvbuf, 0, peers, recvcount, displs, recvtype)));
    }

    /** Exchanges blocks of any types, at displacements that count bytes. */
    public void allToAllw(
            @Nullable Object sendBuf,
            int[] sendCount,
            int[] sDispls,
            Datatype[] sendTypes,
            @Nullable Object recvBuf,
            int[] recvCount,
            int[] rDispls,
            Datatype[] recvTypes) {
        run(() -> comm().alltoallw(
                        Views.mixedBlocks(sendBuf, peers, sendCount, sDispls, sendTypes),
                        Views.mixedBlocks(recvBuf, peers, recvCount, rDispls, recvTypes)));
    }

    /** Starts the {@code allToAllw} that has these arguments. */
    public Request iAllToAllw(
            @Nullable Object sendBuf,
            int[] sendCount,
            int[] sDispls,
            Datatype[] sendTypes,
            @Nullable Object recvBuf,
            int[] recvCount,
            int[] rDispls,
            Datatype[] recvTypes) {
        return start(
                null,
                () -> comm().nonBlocking()
                        .alltoallw(
                                Views.mixedBlocks(sendBuf, peers, sendCount, sDispls, sendTypes),
                                Views.mixedBlocks(recvBuf, peers, recvCount, rDispls, recvTypes)));
    }

    /** Sends one block to all neighbors, and receives an equal block from each. */
    public void neighborAllGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype) {
        run(() -> comm().neighborAllgather(
                        Views.of(sendbuf, sendcount, sendtype),
                        Views.of(recvbuf, (long) degree(true) * recvcount, recvtype)));
    }

    /** Starts the {@code neighborAllGather} that has these arguments. */
    public Request iNeighborAllGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype) {
        return start(
                null,
                () -> comm().nonBlocking()
                        .neighborAllgather(
                                Views.of(sendbuf, sendcount, sendtype),
                                Views.of(recvbuf, (long) degree(true) * recvcount, recvtype)));
    }

    /** Gathers blocks of any size and place from the neighbors. */
    public void neighborAllGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype) {
        run(() -> comm().neighborAllgatherv(
                        Views.of(sendbuf, sendcount, sendtype),
                        Views.blocks(recvbuf, 0, degree(true), recvcount, displs, recvtype)));
    }

    /** Starts the {@code neighborAllGatherv} that has these arguments. */
    public Request iNeighborAllGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype) {
        return start(
                null,
                () -> comm().nonBlocking()
                        .neighborAllgatherv(
                                Views.of(sendbuf, sendcount, sendtype),
                                Views.blocks(recvbuf, 0, degree(true), recvcount, displs, recvtype)));
    }

    /** Sends each neighbor its own block, and receives an equal block from each. */
    public void neighborAllToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype) {
        run(() -> comm().neighborAlltoall(
                        Views.of(sendbuf, (long) degree(false) * sendcount, sendtype),
                        Views.of(recvbuf, (long) degree(true) * recvcount, recvtype)));
    }

    /** Starts the {@code neighborAllToAll} that has these arguments. */
    public Request iNeighborAllToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype) {
        return start(
                null,
                () -> comm().nonBlocking()
                        .neighborAlltoall(
                                Views.of(sendbuf, (long) degree(false) * sendcount, sendtype),
                                Views.of(recvbuf, (long) degree(true) * recvcount, recvtype)));
    }

    /** Exchanges blocks of any size and place with the neighbors. */
    public void neighborAllToAllv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype) {
        run(() -> comm().neighborAlltoallv(
                        Views.blocks(sendbuf, 0, degree(false), sendcount, sdispls, sendtype),
                        Views.blocks(recvbuf, 0, degree(true), recvcount, displs, recvtype)));
    }

    /** Starts the {@code neighborAllToAllv} that has these arguments. */
    public Request iNeighborAllToAllv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype) {
        return start(
                null,
                () -> comm().nonBlocking()
                        .neighborAlltoallv(
                                Views.blocks(sendbuf, 0, degree(false), sendcount, sdispls, sendtype),
                                Views.blocks(recvbuf, 0, degree(true), recvcount, displs, recvtype)));
    }
}
