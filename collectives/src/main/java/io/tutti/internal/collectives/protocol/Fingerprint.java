package io.tutti.internal.collectives.protocol;

import io.tutti.internal.collectives.schedule.Blocks;
import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.collectives.schedule.RankLayout;
import io.tutti.internal.data.Elements;
import io.tutti.internal.data.Reducer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What all ranks of a call must agree on, in the 64 bits that each of its messages carries. A mismatch is found for
 * the price of one comparison, and both calls can be named from the bits.
 *
 * <pre>
 * | bytes + 1: 28 | root + 1: 16 | element: 6 | operator + 1: 7 | in place: 1 | blocking: 1 | collective + 1: 5 |
 * </pre>
 *
 * A root, element or operator of 0 agrees with any. A size that does not fit, or a list of sizes, is hashed into the
 * upper half of its range.
 */
final class Fingerprint {
    private static final List<Collective> COLLECTIVES = List.of(Collective.values());
    private static final int BLOCKING = 5;
    private static final int IN_PLACE = 6;
    private static final int OPERATOR = 7;
    private static final int ELEMENT = 14;
    private static final int ROOT = 20;
    private static final int BYTES = 36;
    private static final long EXACT_BYTES = 1L << 27;
    private static final int ROOTS = (1 << (BYTES - ROOT)) - 1;
    private static final long NO_SIZE = -1;

    private Fingerprint() {}

    static long of(CollectiveCall call, RankLayout layout) {
        return of(call, layout, layout.isInter() ? NO_SIZE : commonBytes(call, layout));
    }

    /** Like {@link #of}, but where ranks share no size, with that of the data that goes to or comes from a member. */
    static long ofEdge(CollectiveCall call, RankLayout layout, int member, boolean isOutgoing) {
        return layout.isInter() || call.collective.hasPrivateSizes()
                ? of(call, layout, edgeBytes(call, layout, member, isOutgoing))
                : of(call, layout);
    }

    @SuppressWarnings("EnumOrdinal") // all ranks run one release
    private static long of(CollectiveCall call, RankLayout layout, long bytes) {
        long bits = (call.collective.ordinal() + 1L) | (call.isBlocking ? 1L << BLOCKING : 0);
        if (call.isInPlace && call.collective == Collective.ALLTOALL) {
            bits |= 1L << IN_PLACE; // only here does it change the messages
        }
        if (call.reducer != null) {
            bits |= (call.reducer.code() + 1L) << OPERATOR;
        }
        if (call.root >= 0) {
            int inItsGroup = call.root < layout.size() ? call.root : call.root - layout.size();
            bits |= (inItsGroup % ROOTS + 1L) << ROOT;
        }
        long size = bytes + 1 < EXACT_BYTES ? bytes + 1 : EXACT_BYTES + bytes % (EXACT_BYTES - 1);
        return bits | (long) element(call) << ELEMENT | size << BYTES;
    }

    /** The one kind of element in a call's buffers, if there is one. */
    private static byte element(CollectiveCall call) {
        if (call.reducer != null || call.input.bytes() == 0 || call.output.bytes() == 0) {
            return call.reducer != null || call.vectorBytes() > 0 ? call.data().elementCode() : 0;
        }
        return call.input.elementCode() == call.output.elementCode() ? call.input.elementCode() : 0;
    }

    private static long commonBytes(CollectiveCall call, RankLayout layout) {
        boolean isRoot = call.root == layout.rank();
        return switch (call.collective) {
            case BCAST, REDUCE, ALLREDUCE, SCAN, EXSCAN -> call.sendBlocks.size(0);
            case ALLGATHER, ALLTOALL, REDUCE_SCATTER_BLOCK -> call.receiveBlocks.size(0);
            case GATHER -> (isRoot ? call.receiveBlocks : call.sendBlocks).size(0);
            case SCATTER -> (isRoot ? call.sendBlocks : call.receiveBlocks).size(0);
            case ALLGATHERV, REDUCE_SCATTER -> EXACT_BYTES + Integer.toUnsignedLong(call.receiveBlocks.hashCode());
            default -> NO_SIZE;
        };
    }

    private static long edgeBytes(CollectiveCall call, RankLayout layout, int member, boolean isOutgoing) {
        Blocks blocks = isOutgoing ? call.sendBlocks : call.receiveBlocks;
        if (call.collective.isNeighborhood()) {
            List<Integer> neighbors = isOutgoing ? layout.destinations() : layout.sources();
            return IntStream.range(0, neighbors.size())
                    .filter(place -> neighbors.get(place) == member)
                    .mapToLong(blocks::size)
                    .reduce(Long::sum)
                    .orElse(NO_SIZE);
        }
        int block = layout.isInter() ? member - layout.size() : member;
        if (block < 0) {
            return NO_SIZE;
        }
        int sender = isOutgoing ? layout.rank() : member;
        int receiver = isOutgoing ? member : layout.rank();
        return switch (call.collective) {
            case BARRIER -> NO_SIZE;
            case BCAST, SCATTER, SCATTERV -> sender == call.root ? blocks.size(block) : NO_SIZE;
            case GATHER, GATHERV, REDUCE -> receiver == call.root ? blocks.size(block) : NO_SIZE;
            case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> call.vectorBytes();
            default -> blocks.size(block);
        };
    }

    /** Whether two calls go together although their bits differ. An empty message says nothing about types. */
    static boolean agree(long own, long other, boolean hasPayload) {
        byte ownElement = (byte) field(own, ELEMENT, ROOT);
        byte otherElement = (byte) field(other, ELEMENT, ROOT);
        boolean bothReduce = field(own, OPERATOR, ELEMENT) > 0 && field(other, OPERATOR, ELEMENT) > 0;
        boolean typesFit = bothReduce
                ? ownElement == otherElement
                : !(hasPayload || field(own, BYTES, Long.SIZE) > 1)
                        || Elements.compatible(ownElement, otherElement)
                        || Elements.compatible(otherElement, ownElement);
        return typesFit
                && field(own ^ other, 0, OPERATOR) == 0
                && field(own ^ other, BYTES, Long.SIZE) == 0
                && agreeOn(own, other, OPERATOR, ELEMENT)
                && agreeOn(own, other, ROOT, BYTES);
    }

    private static boolean agreeOn(long own, long other, int from, int to) {
        return field(own ^ other, from, to) == 0 || field(own, from, to) == 0 || field(other, from, to) == 0;
    }

    /** Such as {@code reduce(SUM, DOUBLE, 80 bytes, root 0)}. */
    static String describe(long bits) {
        Collective collective = COLLECTIVES.get(Math.floorMod(field(bits, 0, BLOCKING) - 1, COLLECTIVES.size()));
        List<String> arguments = new ArrayList<>();
        int operator = field(bits, OPERATOR, ELEMENT);
        if (operator > 0) {
            arguments.add(Reducer.name(operator - 1));
        }
        if (operator > 0 || field(bits, ELEMENT, ROOT) > 0) {
            arguments.add(Elements.name((byte) field(bits, ELEMENT, ROOT)));
        }
        int size = field(bits, BYTES, Long.SIZE);
        if (size >= EXACT_BYTES) {
            boolean isList = collective == Collective.ALLGATHERV || collective == Collective.REDUCE_SCATTER;
            arguments.add((isList ? "counts" : "128 MiB or more,") + " with checksum " + (size - EXACT_BYTES));
        } else if (size > 0) {
            arguments.add((size - 1) + " bytes");
        }
        int root = field(bits, ROOT, BYTES);
        if (root > 0) {
            arguments.add("root " + (root - 1));
        }
        if (field(bits, IN_PLACE, OPERATOR) == 1) {
            arguments.add("in place");
        }
        return collective.label(field(bits, BLOCKING, IN_PLACE) == 1) + "(" + String.join(", ", arguments) + ")";
    }

    private static int field(long bits, int from, int to) {
        return (int) ((bits >>> from) & ((1L << (to - from)) - 1));
    }
}
