package io.tutti;

import io.tutti.buffer.Buffer;
import io.tutti.op.LongOp;
import java.util.SplittableRandom;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A collective call whose result is known. Element {@code i} of an input is {@code i} times its job rank plus one. */
public record RandomCollective(int count, int root, Kind kind) {

    public enum Kind {
        BARRIER,
        BROADCAST,
        ALLREDUCE,
        REDUCE,
        ALLGATHER,
        ALLTOALL,
        REDUCE_SCATTER_BLOCK,
        SCAN
    }

    public static RandomCollective draw(SplittableRandom random, int size) {
        return new RandomCollective(
                1 + random.nextInt(1 << random.nextInt(15)),
                random.nextInt(size),
                Kind.values()[random.nextInt(Kind.values().length)]);
    }

    /** {@code members} has each rank's number in the job. The root wraps round in a smaller communicator. */
    public void callAndCheck(Communicator ranks, int[] members) {
        int size = members.length;
        int rank = ranks.rank();
        int from = root % size;
        long[] input = LongStream.range(0, (long) count * size)
                .map(i -> i * (members[rank] + 1))
                .toArray();
        long[] output = new long[count * size];
        Buffer<long[]> block = Buffer.of(input, 0, count);
        Buffer<long[]> result = Buffer.of(output, 0, count);
        long all = IntStream.of(members).sum() + size;
        switch (kind) {
            case BARRIER -> ranks.barrier();
            case BROADCAST -> {
                ranks.broadcast(block, from);
                check(input, count, i -> i * (members[from] + 1L));
            }
            case ALLREDUCE -> {
                ranks.allreduce(block, result, LongOp.SUM);
                check(output, count, i -> i * all);
            }
            case REDUCE -> {
                ranks.nonBlocking().reduce(block, result, LongOp.SUM, from).await();
                check(output, rank == from ? count : 0, i -> i * all);
            }
            case ALLGATHER -> {
                ranks.allgather(block, Buffer.of(output));
                check(output, output.length, i -> i % count * (members[i / count] + 1L));
            }
            case ALLTOALL -> {
                ranks.alltoall(Buffer.of(input), Buffer.of(output));
                check(output, output.length, i -> (rank * count + i % count) * (members[i / count] + 1L));
            }
            case REDUCE_SCATTER_BLOCK -> {
                ranks.reduceScatterBlock(Buffer.of(input), result, LongOp.SUM);
                check(output, count, i -> (rank * count + i) * all);
            }
            case SCAN -> {
                long upToHere = IntStream.of(members).limit(rank + 1).sum() + rank + 1;
                ranks.scan(block, result, LongOp.SUM);
                check(output, count, i -> i * upToHere);
            }
        }
    }

    private void check(long[] values, int length, IntToLongFunction expected) {
        for (int i = 0; i < length; i++) {
            if (values[i] != expected.applyAsLong(i)) {
                throw new AssertionError("%s gave %d at %d".formatted(this, values[i], i));
            }
        }
    }

    @Override
    public String toString() {
        return "%s of %d longs, root %d".formatted(kind, count, root);
    }
}
