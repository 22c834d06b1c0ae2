package mpi;

import io.tutti.buffer.Buffer;
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The work of the capitalised collectives, which take offsets and objects, and one array on both sides. */
final class OffsetCollectives {
    private final Intracomm ranks;

    OffsetCollectives(Intracomm ranks) {
        this.ranks = ranks;
    }

    void bcast(@Nullable Object buf, int offset, int count, Datatype type, int root) {
        if (Datatype.isObject(type)) {
            objects().broadcast(ranks.slots(buf, offset, count, type), root);
        } else {
            ranks.comm().broadcast(Views.of(buf, offset, count, type), root);
        }
    }

    void gather(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root) {
        if (Datatype.isObject(sendtype)) {
            objects()
                    .gather(
                            ranks.slots(sendbuf, sendoffset, sendcount, sendtype),
                            equal(recvbuf, recvoffset, recvcount, recvtype),
                            root);
        } else {
            ranks.comm()
                    .gather(
                            ownApart(sendbuf, sendoffset, sendcount, sendtype, recvbuf),
                            ranks.all(recvbuf, recvoffset, recvcount, recvtype, root),
                            root);
        }
    }

    void gatherv(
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
        if (Datatype.isObject(sendtype)) {
            objects()
                    .gather(
                            ranks.slots(sendbuf, sendoffset, sendcount, sendtype),
                            varying(recvbuf, recvoffset, recvcount, displs, recvtype),
                            root);
        } else {
            ranks.comm()
                    .gatherv(
                            ownApart(sendbuf, sendoffset, sendcount, sendtype, recvbuf),
                            ranks.blocks(recvbuf, recvoffset, recvcount, displs, recvtype, root),
                            root);
        }
    }

    void scatter(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root) {
        if (Datatype.isObject(recvtype)) {
            objects()
                    .scatter(
                            equal(sendbuf, sendoffset, sendcount, sendtype),
                            ranks.slots(recvbuf, recvoffset, recvcount, recvtype),
                            root);
        } else {
            ranks.comm()
                    .scatter(
                            ranks.all(
                                    ranks.isRoot(root) ? Views.apart(sendbuf, recvbuf) : null,
                                    sendoffset,
                                    sendcount,
                                    sendtype,
                                    root),
                            Views.of(recvbuf, recvoffset, recvcount, recvtype),
                            root);
        }
    }

    void scatterv(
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
        if (Datatype.isObject(recvtype)) {
            objects()
                    .scatter(
                            varying(sendbuf, sendoffset, sendcount, sdispls, sendtype),
                            ranks.slots(recvbuf, recvoffset, recvcount, recvtype),
                            root);
        } else {
            ranks.comm()
                    .scatterv(
                            ranks.blocks(
                                    ranks.isRoot(root) ? Views.apart(sendbuf, recvbuf) : null,
                                    sendoffset,
                                    sendcount,
                                    sdispls,
                                    sendtype,
                                    root),
                            Views.of(recvbuf, recvoffset, recvcount, recvtype),
                            root);
        }
    }

    void allgather(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype) {
        if (Datatype.isObject(sendtype)) {
            objects()
                    .allgather(
                            ranks.slots(sendbuf, sendoffset, sendcount, sendtype),
                            equal(recvbuf, recvoffset, recvcount, recvtype));
        } else {
            ranks.comm()
                    .allgather(
                            ownApart(sendbuf, sendoffset, sendcount, sendtype, recvbuf),
                            Views.of(recvbuf, recvoffset, (long) ranks.size * recvcount, recvtype));
        }
    }

    void allgatherv(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int[] recvcount,
            int[] displs,
            Datatype recvtype) {
        if (Datatype.isObject(sendtype)) {
            objects()
                    .allgather(
                            ranks.slots(sendbuf, sendoffset, sendcount, sendtype),
                            varying(recvbuf, recvoffset, recvcount, displs, recvtype));
        } else {
            ranks.comm()
                    .allgatherv(
                            ownApart(sendbuf, sendoffset, sendcount, sendtype, recvbuf),
                            Views.blocks(recvbuf, recvoffset, ranks.size, recvcount, displs, recvtype));
        }
    }

    void alltoall(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype) {
        if (Datatype.isObject(sendtype)) {
            objects()
                    .alltoall(
                            equal(sendbuf, sendoffset, sendcount, sendtype),
                            equal(recvbuf, recvoffset, recvcount, recvtype));
        } else {
            ranks.comm()
                    .alltoall(
                            Views.of(
                                    Views.apart(sendbuf, recvbuf), sendoffset, (long) ranks.size * sendcount, sendtype),
                            Views.of(recvbuf, recvoffset, (long) ranks.size * recvcount, recvtype));
        }
    }

    void alltoallv(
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
        if (Datatype.isObject(sendtype)) {
            objects()
                    .alltoall(
                            varying(sendbuf, sendoffset, sendcount, sdispls, sendtype),
                            varying(recvbuf, recvoffset, recvcount, displs, recvtype));
        } else {
            ranks.comm()
                    .alltoallv(
                            Views.blocks(
                                    Views.apart(sendbuf, recvbuf),
                                    sendoffset,
                                    ranks.size,
                                    sendcount,
                                    sdispls,
                                    sendtype),
                            Views.blocks(recvbuf, recvoffset, ranks.size, recvcount, displs, recvtype));
        }
    }

    void reduce(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int count,
            Datatype type,
            Op op,
            int root) {
        if (Datatype.isObject(type)) {
            objects().reduction(sendbuf, sendoffset, count, type, op).reduce(recvbuf, recvoffset, root);
        } else {
            ranks.comm()
                    .reduce(
                            operand(sendbuf, sendoffset, recvbuf, recvoffset, count, type),
                            ranks.result(recvbuf, recvoffset, count, type, root),
                            Op.on(op, type),
                            root);
        }
    }

    void allreduce(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int count,
            Datatype type,
            Op op) {
        if (Datatype.isObject(type)) {
            objects().reduction(sendbuf, sendoffset, count, type, op).prefix(ranks.size, recvbuf, recvoffset);
        } else {
            ranks.comm()
                    .allreduce(
                            operand(sendbuf, sendoffset, recvbuf, recvoffset, count, type),
                            Views.of(recvbuf, recvoffset, count, type),
                            Op.on(op, type));
        }
    }

    void scan(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int count,
            Datatype type,
            Op op) {
        if (Datatype.isObject(type)) {
            objects().reduction(sendbuf, sendoffset, count, type, op).prefix(ranks.rank + 1, recvbuf, recvoffset);
        } else {
            ranks.comm()
                    .scan(
                            operand(sendbuf, sendoffset, recvbuf, recvoffset, count, type),
                            Views.of(recvbuf, recvoffset, count, type),
                            Op.on(op, type));
        }
    }

    void reduceScatter(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int[] recvcounts,
            Datatype type,
            Op op) {
        long[] counts = Job.longs(ranks.comm().size(), recvcounts, "counts");
        long total = LongStream.of(counts).sum();
        if (Datatype.isObject(type)) {
            objects().reduction(sendbuf, sendoffset, total, type, op).scatter(counts, recvbuf, recvoffset);
        } else {
            ranks.comm()
                    .reduceScatter(
                            Views.of(Views.apart(sendbuf, recvbuf), sendoffset, total, type),
                            Views.of(recvbuf, recvoffset, counts[ranks.rank], type),
                            counts,
                            Op.on(op, type));
        }
    }

    private ObjectCollectives objects() {
        return new ObjectCollectives(ranks);
    }

    @SuppressWarnings("ReferenceEquality") // the very same array
    private static Buffer<?> ownApart(
            @Nullable Object buf, int offset, int count, Datatype type, @Nullable Object recvbuf) {
        Buffer<?> own = Views.of(buf, offset, count, type);
        return buf == recvbuf ? Views.snapshot(own) : own;
    }

    /** The input of a reduction. At the place of its result, Tutti reduces in place. */
    private static Buffer<Object> operand(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int count,
            Datatype type) {
        long span = (count * Datatype.layoutOf(type).extent()) >> type.base.shift;
        boolean isShifted = sendoffset != recvoffset && Math.abs((long) sendoffset - recvoffset) < span;
        return Views.of(isShifted ? Views.apart(sendbuf, recvbuf) : sendbuf, sendoffset, count, type);
    }

    private IntFunction<Slots> equal(@Nullable Object buf, int offset, int count, Datatype type) {
        return i -> block(buf, offset, (long) i * count, count, type);
    }

    private IntFunction<Slots> varying(@Nullable Object buf, int offset, int[] counts, int[] displs, Datatype type) {
        return i -> block(
                buf,
                offset,
                Job.first(ranks.size, displs, "displacements")[i],
                Job.first(ranks.size, counts, "counts")[i],
                type);
    }

    private Slots block(@Nullable Object buf, int offset, long firstItem, int count, Datatype type) {
        return ranks.slots(buf, offset + firstItem * Datatype.layoutOf(type).extent() / Integer.BYTES, count, type);
    }
}
