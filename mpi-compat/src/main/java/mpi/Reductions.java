package mpi;

import io.tutti.buffer.Buffer;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Describes the collectives that combine data, for both dialects. The input is null in a call in place. */
final class Reductions {
    private final CommHandle ranks;

    Reductions(CommHandle ranks) {
        this.ranks = ranks;
    }

    Collective reduce(@Nullable Items send, Items recv, Op op, int root) {
        if (recv.areObjects()) {
            Items input = send == null ? recv : send;
            return new ObjectReduction(ranks, input, ranks.hasBlock(root), op).toRoot(recv, root);
        }
        Buffer<Object> in = ranks.hasBlock(root) ? input(send, recv) : null;
        Buffer<Object> out = ranks.isRoot(root) ? recv.view() : null;
        io.tutti.op.Op<Object> how = Op.on(op, recv.type());
        return Collective.of(comm -> comm.reduce(in, out, how, root), calls -> calls.reduce(in, out, how, root));
    }

    Collective allreduce(@Nullable Items send, Items recv, Op op) {
        if (recv.areObjects()) {
            return objects(send, recv, op).toAll(ranks.peers, 0, recv);
        }
        Buffer<Object> in = input(send, recv);
        Buffer<Object> out = recv.view();
        io.tutti.op.Op<Object> how = Op.on(op, recv.type());
        return Collective.of(comm -> comm.allreduce(in, out, how), calls -> calls.allreduce(in, out, how));
    }

    Collective scan(@Nullable Items send, Items recv, Op op) {
        if (recv.areObjects()) {
            return objects(send, recv, op).toAll(ranks.rank + 1, 0, recv);
        }
        Buffer<Object> in = input(send, recv);
        Buffer<Object> out = recv.view();
        io.tutti.op.Op<Object> how = Op.on(op, recv.type());
        return Collective.of(comm -> comm.scan(in, out, how), calls -> calls.scan(in, out, how));
    }

    Collective exscan(@Nullable Items send, Items recv, Op op) {
        if (recv.areObjects()) {
            return objects(send, recv, op).toAll(ranks.rank, 0, ranks.rank == 0 ? recv.range(0, 0) : recv);
        }
        Buffer<Object> in = input(send, recv);
        Buffer<Object> out = ranks.rank == 0 && recv.buf() == null ? in : recv.view();
        io.tutti.op.Op<Object> how = Op.on(op, recv.type());
        return Collective.of(comm -> comm.exscan(in, out, how), calls -> calls.exscan(in, out, how));
    }

    /** The counts of {@code send} and {@code recv} are not used. */
    Collective reduceScatter(@Nullable Items send, Items recv, int[] recvcounts, Op op) {
        long[] counts = Arguments.longs(ranks.size, recvcounts, "counts");
        if (LongStream.of(counts).anyMatch(count -> count < 0)) {
            throw new MpiException(ErrorClass.COUNT, "a count is negative in " + Arrays.toString(counts));
        }
        Items whole = whole(send, recv, LongStream.of(counts).sum());
        Items share = recv.range(0, counts[ranks.rank]);
        if (recv.areObjects()) {
            long first = LongStream.of(counts).limit(ranks.rank).sum();
            return objects(whole, share, op).toAll(ranks.peers, first, share);
        }
        Buffer<Object> in = whole.view();
        Buffer<Object> out = whole.areIn(recv.buf()) ? in : share.view();
        io.tutti.op.Op<Object> how = Op.on(op, recv.type());
        return Collective.of(
                comm -> comm.reduceScatter(in, out, counts, how), calls -> calls.reduceScatter(in, out, counts, how));
    }

    Collective reduceScatterBlock(@Nullable Items send, Items recv, Op op) {
        Items whole = whole(send, recv, ranks.size * recv.count());
        if (recv.areObjects()) {
            return objects(whole, recv, op).toAll(ranks.peers, ranks.rank * recv.count(), recv);
        }
        Buffer<Object> in = whole.view();
        Buffer<Object> out = whole.areIn(recv.buf()) ? in : recv.view();
        io.tutti.op.Op<Object> how = Op.on(op, recv.type());
        return Collective.of(
                comm -> comm.reduceScatterBlock(in, out, how), calls -> calls.reduceScatterBlock(in, out, how));
    }

    /** The input of a reduction that is scattered. In place, Tutti takes it as the result too. */
    private static Items whole(@Nullable Items send, Items recv, long count) {
        return (send == null ? recv : send.apartFrom(recv.buf())).range(0, count);
    }

    /** At the place of its result, Tutti reduces in place. Any other overlap takes a copy. */
    private Buffer<Object> input(@Nullable Items send, Items recv) {
        if (send == null) {
            return recv.view();
        }
        long gap = Math.abs(send.offset() - recv.offset());
        boolean isShifted = gap != 0 && gap < send.block(1).offset() - send.offset();
        return (isShifted ? send.apartFrom(recv.buf()) : send).view();
    }

    private ObjectReduction objects(@Nullable Items send, Items recv, Op op) {
        return new ObjectReduction(ranks, send == null ? recv : send, true, op);
    }
}
