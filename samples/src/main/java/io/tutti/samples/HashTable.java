package io.tutti.samples;

import io.tutti.Atomics.Ordering;
import io.tutti.Atomics.Scope;
import io.tutti.Communicator;
import io.tutti.LongAtomics;
import io.tutti.Mpi;
import io.tutti.Window;
import io.tutti.buffer.Datatype;
import io.tutti.op.LongOp;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Counts keys in a hash table that is spread over all ranks. Any rank inserts anywhere, without locks and without the
 * owner's help: a compare-and-swap claims a slot for a key, and an increment counts the key there.
 *
 * <p>The keys are the squares of 0, 1, 2 and so on, modulo a prime, so the answer is the same on any number of ranks.
 */
public final class HashTable {
    private static final String USAGE = "hashtable [INSERTS]";
    private static final long DEFAULT_INSERTS = 50_000;
    private static final long MAX_INSERTS = 1_000_000_000;
    private static final long PRIME = 10_007;

    /** At most half of the residues are squares, so the table never fills. */
    private static final int SLOTS = (int) PRIME;

    // A slot is a key and its count. Windows start out zeroed, so keys are stored plus one.
    private static final int LONGS_PER_SLOT = 2;
    private static final long EMPTY = 0;

    private final Window<long[]> window;
    private final LongAtomics atomics;

    private HashTable(Window<long[]> window) {
        this.window = window;
        // Nothing is published through a slot but the slot itself, so no ordering is needed.
        atomics = window.longs().with(Ordering.RELAXED, Scope.JOB);
    }

    /** Runs one rank of the table. */
    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            if (!Usage.helps(mpi, args, USAGE)) {
                run(mpi.world(), Usage.number(mpi, args, USAGE, DEFAULT_INSERTS, 1, MAX_INSERTS));
            }
        }
    }

    private static void run(Communicator world, long inserts) {
        int slotsPerRank = SLOTS / world.size() + 1;
        try (Window<long[]> window = world.windows().allocate(Datatype.LONG, (long) slotsPerRank * LONGS_PER_SLOT)) {
            HashTable table = new HashTable(window);
            window.fence();
            for (long i = world.rank(); i < inserts; i += world.size()) {
                table.insert(i * i % PRIME);
            }
            window.fence();

            // After the fence, each rank reads its own slots as plain memory.
            LongBuffer own = window.memory().asLongBuffer();
            long[] counts = IntStream.range(0, slotsPerRank)
                    .mapToLong(slot -> own.get(slot * LONGS_PER_SLOT + 1))
                    .filter(count -> count > 0)
                    .toArray();
            long distinct = world.allreduce((long) counts.length, LongOp.SUM);
            long total = world.allreduce(Arrays.stream(counts).sum(), LongOp.SUM);
            if (world.rank() == 0) {
                System.out.println("hashtable: " + total + " inserts, " + distinct + " distinct keys");
            }
        }
    }

    /** Tries the slots from the key's own onwards, until one is empty or holds the key. Slots go round the ranks. */
    private void insert(long key) {
        for (int slot = Math.floorMod(Long.hashCode(key * 0x9e3779b97f4a7c15L), SLOTS); ; slot = (slot + 1) % SLOTS) {
            int owner = slot % window.size();
            long at = (long) (slot / window.size()) * LONGS_PER_SLOT;
            long found = atomics.compareAndSwap(owner, at, EMPTY, key + 1);
            if (found == EMPTY || found == key + 1) {
                atomics.increment(owner, at + 1);
                return;
            }
        }
    }
}
