package io.tutti.internal.api;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.collectives.protocol.CollectiveCall;
import io.tutti.internal.collectives.schedule.Blocks;
import io.tutti.internal.data.Region;
import java.util.Arrays;
import java.util.function.BiFunction;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The v-collectives for receivers that do not know the counts: each first exchanges the sizes, in bytes. */
public final class VaryingCalls {
    private final CollectiveCalls calls;
    private final LongConsumer admit;

    /**
     * Blocks that were received, end to end.
     *
     * @param starts the first item of each block, and then the number of items
     */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    public record Received<A>(A array, Datatype<A> type, int[] starts) {
        DividedBuffer divided() {
            long[] counts = new long[starts.length - 1];
            Arrays.setAll(counts, block -> starts[block + 1] - starts[block]);
            return DividedBuffer.of(Buffer.of(array, 0, starts[counts.length], type), counts, null);
        }

        public A copyOf(int block) {
            int count = starts[block + 1] - starts[block];
            A copy = Operands.newArray(type, count);
            Region<?> from =
                    Region.of(Buffer.of(array, 0, starts[block + 1], type).slice(starts[block], count));
            Region.copy(from, 0, Region.of(Buffer.of(copy, 0, count, type)), 0, from.bytes());
            return copy;
        }
    }

    public VaryingCalls(CollectiveCalls calls) {
        this(calls, bytes -> {});
    }

    /** {@code admit} may refuse the size of a block, before there is room for it. */
    VaryingCalls(CollectiveCalls calls, LongConsumer admit) {
        this.calls = calls;
        this.admit = admit;
    }

    public <A> Received<A> gather(Buffer<A> own, int root) {
        long[] sizes = new long[calls.isRoot(root) ? calls.peers() : 0];
        calls.run(calls.gather(calls.blocking(), sizeOf(own), Buffer.of(sizes), root));
        return receive(own.datatype(), sizes, (call, all) -> calls.gatherv(call, own, all, root));
    }

    public <A> Received<A> allgather(Buffer<A> own) {
        long[] sizes = new long[calls.peers()];
        calls.run(calls.allgather(calls.blocking(), sizeOf(own), Buffer.of(sizes)));
        return receive(own.datatype(), sizes, (call, all) -> calls.allgatherv(call, own, all));
    }

    public <A> Received<A> neighborAllgather(Buffer<A> own) {
        long[] sizes = new long[calls.neighbors.sources()];
        calls.run(calls.neighbors.allgather(calls.blocking(), sizeOf(own), Buffer.of(sizes)));
        return receive(own.datatype(), sizes, (call, all) -> calls.neighbors.allgatherv(call, own, all));
    }

    public <A> Received<A> alltoall(@Nullable DividedBuffer send, Datatype<A> type) {
        long[] sizes = new long[calls.peers()];
        calls.run(calls.alltoall(calls.blocking(), sizesOf(send, calls.peers(), type), Buffer.of(sizes)));
        return receive(type, sizes, (call, all) -> calls.alltoallv(call, send, all));
    }

    public <A> Received<A> neighborAlltoall(@Nullable DividedBuffer send, Datatype<A> type) {
        NeighborCalls neighbors = calls.neighbors;
        long[] sizes = new long[neighbors.sources()];
        calls.run(
                neighbors.alltoall(calls.blocking(), sizesOf(send, neighbors.destinations(), type), Buffer.of(sizes)));
        return receive(type, sizes, (call, all) -> neighbors.alltoallv(call, send, all));
    }

    public <A> A scatter(@Nullable DividedBuffer all, Datatype<A> type, int root) {
        long[] size = new long[1];
        Buffer<long[]> sizes =
                calls.isRoot(root) ? sizesOf(all, calls.peers(), type) : sizesOf(DividedBuffer.NONE, 0, type);
        calls.run(calls.scatter(calls.blocking(), sizes, Buffer.of(size), root));
        return receive(type, size, (call, own) -> calls.scatterv(call, all, own.stream(), root))
                .array();
    }

    /** Returns the root's bytes. The root's own array is not copied. */
    byte[] broadcast(byte[] own, int root) {
        long[] size = {own.length};
        calls.run(calls.broadcast(calls.blocking(), Buffer.of(size), root));
        if (calls.isRoot(root)) {
            calls.run(calls.broadcast(calls.blocking(), Buffer.of(own), root));
            return own;
        }
        return receive(Datatype.BYTE, size, (call, data) -> calls.broadcast(call, data.stream(), root))
                .array();
    }

    private static Buffer<long[]> sizeOf(Buffer<?> own) {
        return Buffer.of(new long[] {Operands.region(own, Operands.INPUT).bytes()});
    }

    private static Buffer<long[]> sizesOf(@Nullable DividedBuffer send, int blocks, Datatype<?> type) {
        Arguments.present(type, "datatype", ErrorClass.TYPE);
        Blocks sizes = Operands.divided(send, blocks, Operands.INPUT).sizes();
        return Buffer.of(IntStream.range(0, blocks).mapToLong(sizes::size).toArray());
    }

    private <A> Received<A> receive(
            Datatype<A> type, long[] sizes, BiFunction<CollectiveCall, DividedBuffer, CollectiveCall> describe) {
        Received<A> received = calls.between(() -> makeRoom(type, sizes));
        calls.run(calls.between(() -> describe.apply(calls.blocking(), received.divided())));
        return received;
    }

    private <A> Received<A> makeRoom(Datatype<A> type, long[] sizes) {
        long itemBytes = Math.max(1, type.size());
        int[] starts = new int[sizes.length + 1];
        for (int block = 0; block < sizes.length; block++) {
            admit.accept(sizes[block]);
            if (sizes[block] % itemBytes != 0) {
                throw new MpiException(
                        ErrorClass.TYPE,
                        "block %d has %d bytes, which are not whole items of %s".formatted(block, sizes[block], type));
            }
            long end = starts[block] + sizes[block] / itemBytes;
            if (end > Integer.MAX_VALUE) {
                throw new MpiException(ErrorClass.COUNT, end + " x " + type + " do not fit an array");
            }
            starts[block + 1] = (int) end;
        }
        return new Received<>(Operands.newArray(type, starts[sizes.length]), type, starts);
    }
}
