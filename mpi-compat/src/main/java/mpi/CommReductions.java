package mpi;

import io.tutti.Communicator;
import org.jspecify.annotations.Nullable;

/** The collectives of {@link Comm} that combine data. */
abstract class CommReductions extends CommExchanges {
    final Reductions reductions = new Reductions(this);

    CommReductions(@Nullable Communicator communicator) {
        super(communicator);
    }

    /** Combines the data of all ranks at the root. Without a send buffer it works in place. */
    public void reduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root) {
        if (!shortcuts.reduce(sendbuf == null ? recvbuf : sendbuf, 0, recvbuf, 0, count, type, op, root)) {
            perform(() ->
                    reductions.reduce(Items.input(sendbuf, count, type), new Items(recvbuf, count, type), op, root));
        }
    }

    /** Starts the {@code reduce} that has these arguments. */
    public Request iReduce(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root) {
        return begin(
                () -> reductions.reduce(Items.input(sendbuf, count, type), new Items(recvbuf, count, type), op, root));
    }

    /** Like the other {@code reduce}, in place: one buffer has the input and gets the result. */
    public void reduce(@Nullable Object buf, int count, Datatype type, Op op, int root) {
        reduce(null, buf, count, type, op, root);
    }

    /** Starts the {@code reduce} in place. */
    public Request iReduce(@Nullable Object buf, int count, Datatype type, Op op, int root) {
        return iReduce(null, buf, count, type, op, root);
    }

    /** Combines the data of all ranks on every rank. */
    public void allReduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
        if (!shortcuts.allreduce(sendbuf == null ? recvbuf : sendbuf, 0, recvbuf, 0, count, type, op)) {
            perform(() -> reductions.allreduce(Items.input(sendbuf, count, type), new Items(recvbuf, count, type), op));
        }
    }

    /** Starts the {@code allReduce} that has these arguments. */
    public Request iAllReduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
        return begin(
                () -> reductions.allreduce(Items.input(sendbuf, count, type), new Items(recvbuf, count, type), op));
    }

    /** Like the other {@code allReduce}, in place: one buffer has the input and gets the result. */
    public void allReduce(@Nullable Object buf, int count, Datatype type, Op op) {
        allReduce(null, buf, count, type, op);
    }

    /** Starts the {@code allReduce} in place. */
    public Request iAllReduce(@Nullable Object buf, int count, Datatype type, Op op) {
        return iAllReduce(null, buf, count, type, op);
    }

    /** Combines the data of all ranks, and deals so many items of the outcome to each. */
    public void reduceScatter(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int[] recvcounts, Datatype type, Op op) {
        perform(() ->
                reductions.reduceScatter(Items.input(sendbuf, 0, type), new Items(recvbuf, 0, type), recvcounts, op));
    }

    /** Starts the {@code reduceScatter} that has these arguments. */
    public Request iReduceScatter(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int[] recvcounts, Datatype type, Op op) {
        return begin(() ->
                reductions.reduceScatter(Items.input(sendbuf, 0, type), new Items(recvbuf, 0, type), recvcounts, op));
    }

    /** Like the other {@code reduceScatter}, in place: one buffer has the input and gets the result. */
    public void reduceScatter(@Nullable Object buf, int[] recvcounts, Datatype type, Op op) {
        reduceScatter(null, buf, recvcounts, type, op);
    }

    /** Starts the {@code reduceScatter} in place. */
    public Request iReduceScatter(@Nullable Object buf, int[] recvcounts, Datatype type, Op op) {
        return iReduceScatter(null, buf, recvcounts, type, op);
    }

    /** Combines the data of all ranks, and deals an equal block of the outcome to each. */
    public void reduceScatterBlock(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
        perform(() ->
                reductions.reduceScatterBlock(Items.input(sendbuf, count, type), new Items(recvbuf, count, type), op));
    }

    /** Starts the {@code reduceScatterBlock} that has these arguments. */
    public Request iReduceScatterBlock(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
        return begin(() ->
                reductions.reduceScatterBlock(Items.input(sendbuf, count, type), new Items(recvbuf, count, type), op));
    }

    /** Like the other {@code reduceScatterBlock}, in place: one buffer has the input and gets the result. */
    public void reduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op) {
        reduceScatterBlock(null, buf, count, type, op);
    }

    /** Starts the {@code reduceScatterBlock} in place. */
    public Request iReduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op) {
        return iReduceScatterBlock(null, buf, count, type, op);
    }
}
