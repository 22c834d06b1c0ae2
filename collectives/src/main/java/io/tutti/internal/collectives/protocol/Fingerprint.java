package io.tutti.internal.collectives.protocol;

import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.collectives.schedule.Layout;
import io.tutti.internal.data.Elements;
import io.tutti.internal.data.Reducer;
import java.util.ArrayList;
import java.util.List;

/**
 * What all ranks of a call must agree on, in the 64 bits that each of its messages carries. A mismatch is found for
 * the price of one comparison, and both calls can be named from the bits.
 *
 * <pre>
 * | bytes + 1: 28 | root + 1: 16 | element: 7 | operator + 1: 7 | blocking: 1 | collective + 1: 5 |
 * </pre>
 *
 * A field is 0 where ranks may differ. A size that does not fit is hashed into the upper half of its range.
 */
final class Fingerprint {
    private static final List<Collective> COLLECTIVES = List.of(Collective.values());
    private static final int BLOCKING = 5;
    private static final int OPERATOR = 6;
    private static final int ELEMENT = 13;
    private static final int ROOT = 20;
    private static final int BYTES = 36;
    private static final long EXACT_BYTES = 1L << 27;
    private static final int ROOTS = (1 << (BYTES - ROOT)) - 1;

    private Fingerprint() {}

    @SuppressWarnings("EnumOrdinal") // all ranks run one release
    static long of(Call call, Layout layout) {
        long bits = (call.collective.ordinal() + 1L) | (call.isBlocking ? 1L << BLOCKING : 0);
        if (layout.isInter()) {
            // Its groups name the root differently, may differ in size, and need not all have data.
            return bits;
        }
        if (call.reducer != null) {
            bits |= (call.reducer.code() + 1L) << OPERATOR | (long) call.data().elementCode() << ELEMENT;
        }
        long bytes = commonBytes(call, call.root == layout.rank()) + 1;
        long size = bytes < EXACT_BYTES ? bytes : EXACT_BYTES + bytes % (EXACT_BYTES - 1);
        return bits | (call.root < 0 ? 0 : call.root % ROOTS + 1L) << ROOT | size << BYTES;
    }

    private static long commonBytes(Call call, boolean isRoot) {
        return switch (call.collective) {
            case BCAST, REDUCE, ALLREDUCE, SCAN, EXSCAN -> call.sendBlocks.size(0);
            case ALLGATHER, ALLTOALL, REDUCE_SCATTER_BLOCK -> call.receiveBlocks.size(0);
            case GATHER -> (isRoot ? call.receiveBlocks : call.sendBlocks).size(0);
            case SCATTER -> (isRoot ? call.sendBlocks : call.receiveBlocks).size(0);
            default -> -1;
        };
    }

    /** Such as {@code reduce(SUM, DOUBLE, 80 bytes, root 0)}. */
    static String describe(long bits) {
        List<String> arguments = new ArrayList<>();
        int operator = field(bits, OPERATOR, ELEMENT);
        if (operator > 0) {
            arguments.add(Reducer.name(operator - 1));
            arguments.add(Elements.name((byte) field(bits, ELEMENT, ROOT)));
        }
        int size = field(bits, BYTES, Long.SIZE);
        if (size > 0) {
            arguments.add(size < EXACT_BYTES ? (size - 1) + " bytes" : "128 MiB or more");
        }
        int root = field(bits, ROOT, BYTES);
        if (root > 0) {
            arguments.add("root " + (root - 1));
        }
        Collective collective = COLLECTIVES.get(Math.floorMod(field(bits, 0, BLOCKING) - 1, COLLECTIVES.size()));
        return collective.label(field(bits, BLOCKING, OPERATOR) == 1) + "(" + String.join(", ", arguments) + ")";
    }

    private static int field(long bits, int from, int to) {
        return (int) ((bits >>> from) & ((1L << (to - from)) - 1));
    }
}
