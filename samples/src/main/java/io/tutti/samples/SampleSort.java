package io.tutti.samples;

import io.tutti.Blocks;
import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.op.BooleanOp;
import io.tutti.op.LongOp;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Sorts random keys that are spread over the ranks. The ranks pool samples of their keys, agree from them which range
 * each will own, and send every key to its owner.
 */
public final class SampleSort {
    private static final String USAGE = "sort [KEYS]";
    private static final int SAMPLES_PER_RANK = 64;
    private static final long MAX_KEYS_PER_RANK = 1 << 28;

    private SampleSort() {}

    /** Runs one rank of the sort. */
    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            if (Usage.helps(mpi, args, USAGE)) {
                return;
            }
            Communicator world = mpi.world();
            int rank = world.rank();
            long total = Usage.number(mpi, args, USAGE, 1_000_000, 0, MAX_KEYS_PER_RANK * world.size());
            long share = total * (rank + 1) / world.size() - total * rank / world.size();
            long[] keys = new SplittableRandom(rank).longs(share).toArray();
            long checksum = world.allreduce(LongStream.of(keys).sum(), LongOp.SUM);

            long[] sorted = sort(world, keys);

            long[] sizes = world.allgather((long) sorted.length);
            boolean isComplete = LongStream.of(sizes).sum() == total
                    && world.allreduce(LongStream.of(sorted).sum(), LongOp.SUM) == checksum;
            long largest = LongStream.of(sizes).max().orElseThrow();
            Usage.conclude(
                    mpi,
                    isOrdered(world, sorted) && isComplete,
                    "sort: " + total + " keys, at most " + largest + " on a rank");
        }
    }

    /** Returns this rank's range of all keys, in order. */
    private static long[] sort(Communicator world, long[] keys) {
        Arrays.sort(keys);
        long[] samples = new long[Math.min(keys.length, SAMPLES_PER_RANK)];
        Arrays.setAll(samples, i -> keys[(int) ((long) i * keys.length / samples.length)]);
        long[] pool = world.allgatherVarying(Buffer.of(samples)).data();
        Arrays.sort(pool);

        int[] counts = new int[world.size()];
        int owner = 0;
        for (long key : keys) {
            while (owner + 1 < counts.length && key >= pool[(int) ((owner + 1L) * pool.length / counts.length)]) {
                owner++;
            }
            counts[owner]++;
        }
        long[] owned = world.alltoallVarying(Blocks.of(Buffer.of(keys), counts), Datatype.LONG)
                .data();
        Arrays.sort(owned);
        return owned;
    }

    private static boolean isOrdered(Communicator world, long[] keys) {
        long before = world.exscan(keys.length == 0 ? Long.MIN_VALUE : keys[keys.length - 1], LongOp.MAX);
        boolean follows = world.rank() == 0 || keys.length == 0 || before <= keys[0];
        boolean ascends = IntStream.range(1, keys.length).allMatch(i -> keys[i - 1] <= keys[i]);
        return world.allreduce(follows && ascends, BooleanOp.LAND);
    }
}
