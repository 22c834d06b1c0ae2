package mpi;

import io.tutti.Communicator;
import io.tutti.buffer.Buffer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The collectives of {@link Comm} that combine data. */
abstract class CommReductions extends CommExchanges {
    CommReductions(@Nullable Communicator communicator) {
        super(communicator);
    }

    static Buffer<Object> input(@Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type) {
        return Views.of(sendbuf == null ? recvbuf : sendbuf, count, type);
    }

    /** Where a rank's share of a scattered outcome goes. In place, Tutti wants the whole input again. */
    @SuppressWarnings("ReferenceEquality") // the very same array
    private static Buffer<Object> share(
            Buffer<Object> input, @Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type) {
        return sendbuf == null || sendbuf == recvbuf ? input : Views.of(recvbuf, count, type);
    }

    /** Combines the data of all ranks at the root. Without a send buffer it works in place. */
    public void reduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root) {
        run(() -> comm().reduce(
                        own(sendbuf == null ? recvbuf : sendbuf, 0, count, type, root),
                        result(recvbuf, 0, count, type, root),
                        Op.on(op, type),
                        root));
    }

    /** Starts the {@code reduce} that has these arguments. */
    public Request iReduce(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root) {
        return start(
                null,
                () -> comm().nonBlocking()
                        .reduce(
                                own(sendbuf == null ? recvbuf : sendbuf, 0, count, type, root),
                                result(recvbuf, 0, count, type, root),
                                Op.on(op, type),
                                root));
    }

    /** The same in place. */
    public void reduce(@Nullable Object buf, int count, Datatype type, Op op, int root) {
        reduce(null, buf, count, type, op, root);
    }

    /** Starts the {@code reduce} in place. */
    public Request iReduce(@Nullable Object buf, int count, Datatype type, Op op, int root) {
        return iReduce(null, buf, count, type, op, root);
    }

    /** Combines the data of all ranks on every rank. */
    public void allReduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
        run(() -> comm().allreduce(
                        input(sendbuf, recvbuf, count, type), Views.of(recvbuf, count, type), Op.on(op, type)));
    }

    /** Starts the {@code allReduce} that has these arguments. */
    public Request iAllReduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
        return start(
                null,
                () -> comm().nonBlocking()
                        .allreduce(
                                input(sendbuf, recvbuf, count, type), Views.of(recvbuf, count, type), Op.on(op, type)));
    }

    /** The same in place. */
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
        run(() -> {
            long[] counts = Job.longs(size, recvcounts, "counts");
            Buffer<Object> in = input(sendbuf, recvbuf, LongStream.of(counts).sum(), type);
            comm().reduceScatter(in, share(in, sendbuf, recvbuf, counts[rank], type), counts, Op.on(op, type));
        });
    }

    /** Starts the {@code reduceScatter} that has these arguments. */
    public Request iReduceScatter(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int[] recvcounts, Datatype type, Op op) {
        return start(null, () -> {
            long[] counts = Job.longs(size, recvcounts, "counts");
            Buffer<Object> in = input(sendbuf, recvbuf, LongStream.of(counts).sum(), type);
            return comm().nonBlocking()
                    .reduceScatter(in, share(in, sendbuf, recvbuf, counts[rank], type), counts, Op.on(op, type));
        });
    }

    /** The same in place. */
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
        run(() -> {
            Buffer<Object> in = input(sendbuf, recvbuf, (long) size * count, type);
            comm().reduceScatterBlock(in, share(in, sendbuf, recvbuf, count, type), Op.on(op, type));
        });
    }

    /** Starts the {@code reduceScatterBlock} that has these arguments. */
    public Request iReduceScatterBlock(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
        return start(null, () -> {
            Buffer<Object> in = input(sendbuf, recvbuf, (long) size * count, type);
            return comm().nonBlocking()
                    .reduceScatterBlock(in, share(in, sendbuf, recvbuf, count, type), Op.on(op, type));
        });
    }

    /** The same in place. */
    public void reduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op) {
        reduceScatterBlock(null, buf, count, type, op);
    }

    /** Starts the {@code reduceScatterBlock} in place. */
    public Request iReduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op) {
        return iReduceScatterBlock(null, buf, count, type, op);
    }
}
