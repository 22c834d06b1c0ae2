package mpi;

import io.tutti.Blocks;
import io.tutti.Gathered;
import io.tutti.buffer.Buffer;
import java.lang.reflect.Array;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Collectives on serialised objects. A function gives each rank's block, and is asked only where blocks matter. */
record ObjectCollectives(Intracomm ranks) {
    void broadcast(Slots slots, int root) {
        boolean isRoot = ranks.isRoot(root);
        byte[] own = isRoot ? slots.encode() : new byte[0];
        int length = ranks.comm().broadcast(own.length, root);
        byte[] bytes = isRoot ? own : new byte[length];
        ranks.comm().broadcast(Buffer.of(bytes), root);
        if (!isRoot) {
            slots.decode(bytes);
        }
    }

    void gather(Slots own, IntFunction<Slots> all, int root) {
        deliver(ranks.comm().gatherVarying(Buffer.of(own.encode()), root), all);
    }

    void scatter(IntFunction<Slots> all, Slots own, int root) {
        own.decode(ranks.comm()
                .scatterVarying(ranks.isRoot(root) ? encode(all) : null, io.tutti.buffer.Datatype.BYTE, root));
    }

    void allgather(Slots own, IntFunction<Slots> all) {
        deliver(ranks.comm().allgatherVarying(Buffer.of(own.encode())), all);
    }

    void alltoall(IntFunction<Slots> send, IntFunction<Slots> receive) {
        deliver(ranks.comm().alltoallVarying(encode(send), io.tutti.buffer.Datatype.BYTE), receive);
    }

    private Blocks encode(IntFunction<Slots> all) {
        return Blocks.of(IntStream.range(0, ranks.size)
                .mapToObj(i -> Buffer.of(all.apply(i).encode()))
                .toList());
    }

    private static void deliver(Gathered<byte[]> blocks, IntFunction<Slots> all) {
        for (int i = 0; i < blocks.size(); i++) {
            all.apply(i).decode(blocks.block(i));
        }
    }

    Reduction reduction(@Nullable Object sendbuf, int offset, long count, Datatype type, Op op) {
        Slots input = ranks.slots(sendbuf, offset, count, type);
        Class<?> element = sendbuf instanceof Object[] array ? array.getClass().getComponentType() : Object.class;
        return new Reduction(ranks, Buffer.of(input.encode()), element, Math.toIntExact(count), type, Op.onObjects(op));
    }

    /** Combines copies of the ranks' objects in rank order, in arrays of the class that the program sent from. */
    record Reduction(Intracomm ranks, Buffer<byte[]> input, Class<?> element, int count, Datatype type, Op op) {
        void reduce(@Nullable Object recvbuf, int offset, int root) {
            Gathered<byte[]> all = ranks.comm().gatherVarying(input, root);
            if (ranks.isRoot(root)) {
                ranks.slots(recvbuf, offset, count, type)
                        .set(items(fold(all, all.size()), 0, count).get());
            }
        }

        /** Delivers the outcome for the first so many ranks. */
        void prefix(int ranksIncluded, @Nullable Object recvbuf, int offset) {
            Object outcome = fold(ranks.comm().allgatherVarying(input), ranksIncluded);
            ranks.slots(recvbuf, offset, count, type)
                    .set(items(outcome, 0, count).get());
        }

        void scatter(long[] counts, @Nullable Object recvbuf, int offset) {
            Object outcome = fold(ranks.comm().allgatherVarying(input), ranks.size);
            long first = LongStream.of(counts).limit(ranks.rank).sum();
            ranks.slots(recvbuf, offset, counts[ranks.rank], type)
                    .set(items(outcome, first, counts[ranks.rank]).get());
        }

        private Object fold(Gathered<byte[]> all, int ranksIncluded) {
            Object outcome = operand(all.block(0));
            for (int i = 1; i < ranksIncluded && count > 0; i++) {
                Object next = operand(all.block(i));
                op.applyToArrays(outcome, next, count, type);
                outcome = next;
            }
            return outcome;
        }

        private Object operand(byte[] bytes) {
            io.tutti.buffer.Datatype<?> layout = Datatype.layoutOf(type);
            long span = count * layout.extent()
                    + Math.abs(layout.trueLowerBound())
                    + Math.max(0, layout.trueExtent() - layout.extent());
            Object array = Array.newInstance(element, Math.toIntExact(span / Integer.BYTES));
            items(array, 0, count).decode(bytes);
            return array;
        }

        private Slots items(Object array, long first, long items) {
            io.tutti.buffer.Datatype<?> layout = Datatype.layoutOf(type);
            long start = Math.max(0, -layout.trueLowerBound()) + first * layout.extent();
            return ranks.slots(array, start / Integer.BYTES, items, type);
        }
    }
}
