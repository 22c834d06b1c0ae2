package mpi;

import io.tutti.Communicator;
import org.jspecify.annotations.Nullable;

/** The collectives of {@link Comm} that move data among all ranks, or among neighbors. */
abstract class CommExchanges extends CommRooted {
    CommExchanges(@Nullable Communicator communicator) {
        super(communicator);
    }

    /** Collects an equal block from each rank on every rank. */
    public void allGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype) {
        perform(() ->
                movements.allgather(new Items(sendbuf, sendcount, sendtype), new Items(recvbuf, recvcount, recvtype)));
    }

    /** Starts the {@code allGather} that has these arguments. */
    public Request iAllGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype) {
        return begin(() ->
                movements.allgather(new Items(sendbuf, sendcount, sendtype), new Items(recvbuf, recvcount, recvtype)));
    }

    /** Gathers on every rank in place: each rank's block is in its slot. */
    public void allGather(@Nullable Object buf, int count, Datatype type) {
        perform(() -> movements.allgather(null, new Items(buf, count, type)));
    }

    /** Starts the {@code allGather} that has these arguments. */
    public Request iAllGather(@Nullable Object buf, int count, Datatype type) {
        return begin(() -> movements.allgather(null, new Items(buf, count, type)));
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
        perform(() -> movements.allgatherv(
                new Items(sendbuf, sendcount, sendtype), new Parts(recvbuf, 0, recvcount, displs, recvtype)));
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
        return begin(() -> movements.allgatherv(
                new Items(sendbuf, sendcount, sendtype), new Parts(recvbuf, 0, recvcount, displs, recvtype)));
    }

    /** Like the other {@code allGatherv}, in place: one buffer has the input and gets the result. */
    public void allGatherv(@Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype) {
        perform(() -> movements.allgatherv(null, new Parts(recvbuf, 0, recvcount, displs, recvtype)));
    }

    /** Starts the {@code allGatherv} that has these arguments. */
    public Request iAllGatherv(@Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype) {
        return begin(() -> movements.allgatherv(null, new Parts(recvbuf, 0, recvcount, displs, recvtype)));
    }

    /** Sends block j of rank i to block i of rank j. */
    public void allToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype) {
        if (!shortcuts.alltoall(sendbuf, 0, sendcount, sendtype, recvbuf, 0, recvcount, recvtype)) {
            perform(() -> movements.alltoall(
                    new Items(sendbuf, sendcount, sendtype), new Items(recvbuf, recvcount, recvtype)));
        }
    }

    /** Starts the {@code allToAll} that has these arguments. */
    public Request iAllToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype) {
        return begin(() ->
                movements.alltoall(new Items(sendbuf, sendcount, sendtype), new Items(recvbuf, recvcount, recvtype)));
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
        perform(() -> movements.alltoallv(
                new Parts(sendbuf, 0, sendcount, sdispls, sendtype),
                new Parts(recvbuf, 0, recvcount, displs, recvtype)));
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
        return begin(() -> movements.alltoallv(
                new Parts(sendbuf, 0, sendcount, sdispls, sendtype),
                new Parts(recvbuf, 0, recvcount, displs, recvtype)));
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
        perform(() -> Movements.alltoallw(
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
        return begin(() -> Movements.alltoallw(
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
        perform(() -> movements.neighborAllgather(
                new Items(sendbuf, sendcount, sendtype), new Items(recvbuf, recvcount, recvtype)));
    }

    /** Starts the {@code neighborAllGather} that has these arguments. */
    public Request iNeighborAllGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype) {
        return begin(() -> movements.neighborAllgather(
                new Items(sendbuf, sendcount, sendtype), new Items(recvbuf, recvcount, recvtype)));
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
        perform(() -> movements.neighborAllgatherv(
                new Items(sendbuf, sendcount, sendtype), new Parts(recvbuf, 0, recvcount, displs, recvtype)));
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
        return begin(() -> movements.neighborAllgatherv(
                new Items(sendbuf, sendcount, sendtype), new Parts(recvbuf, 0, recvcount, displs, recvtype)));
    }

    /** Sends each neighbor its own block, and receives an equal block from each. */
    public void neighborAllToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype) {
        perform(() -> movements.neighborAlltoall(
                new Items(sendbuf, sendcount, sendtype), new Items(recvbuf, recvcount, recvtype)));
    }

    /** Starts the {@code neighborAllToAll} that has these arguments. */
    public Request iNeighborAllToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype) {
        return begin(() -> movements.neighborAlltoall(
                new Items(sendbuf, sendcount, sendtype), new Items(recvbuf, recvcount, recvtype)));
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
        perform(() -> movements.neighborAlltoallv(
                new Parts(sendbuf, 0, sendcount, sdispls, sendtype),
                new Parts(recvbuf, 0, recvcount, displs, recvtype)));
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
        return begin(() -> movements.neighborAlltoallv(
                new Parts(sendbuf, 0, sendcount, sdispls, sendtype),
                new Parts(recvbuf, 0, recvcount, displs, recvtype)));
    }
}
