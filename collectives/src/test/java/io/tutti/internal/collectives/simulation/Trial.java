package io.tutti.internal.collectives.simulation;

import io.tutti.internal.collectives.schedule.Blocks;
import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.collectives.schedule.Plan;
import io.tutti.internal.collectives.schedule.PlanKey;
import io.tutti.internal.collectives.schedule.RankLayout;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.IntBinaryOperator;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * One collective call on random data, simulated and compared with a naive reference. Ranks of a second group follow
 * those of the first. Each rank is told only what MPI tells it.
 *
 * @param nodes the node of each rank of the first group
 * @param count ints per vector or block; in v- and w-calls blocks have 0 to 2 times as many
 * @param inPlace in a neighborhood collective, stands for a graph instead of a grid
 */
public record Trial(
        Collective collective,
        boolean blocking,
        List<Integer> nodes,
        int secondSize,
        int root,
        int count,
        boolean inPlace,
        boolean commutative) {
    /** Composes maps x -> ax + b on 16 bits: associative, and far from commutative. */
    private static int compose(int left, int right) {
        int factor = right >>> 16 | 1;
        return ((left >>> 16 | 1) * factor) << 16 | (factor * left + right) & 0xFFFF;
    }

    public void verify(BiFunction<RankLayout, PlanKey, Plan> planner) {
        try {
            byte[][] data = data();
            Blocks[] sent = IntStream.range(0, size()).mapToObj(this::sent).toArray(Blocks[]::new);
            byte[][] outputs = run(planner, data, operator());
            for (int rank = 0; rank < size(); rank++) {
                byte[] expected = expected(rank, data, sent);
                if (expected != null && !Arrays.equals(Arrays.copyOf(outputs[rank], expected.length), expected)) {
                    throw new AssertionError("rank " + rank + " has a wrong result");
                }
            }
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError(this + ": " + e, e);
        }
    }

    /** Every rank's result under some operator. */
    public byte[][] results(BiFunction<RankLayout, PlanKey, Plan> planner, IntBinaryOperator operator) {
        return run(planner, data(), operator);
    }

    private IntBinaryOperator operator() {
        return commutative ? Integer::sum : Trial::compose;
    }

    private byte[][] data() {
        SplittableRandom random = new SplittableRandom(count);
        byte[][] data = new byte[size()][];
        for (int rank = 0; rank < size(); rank++) {
            data[rank] = new byte[(int) sent(rank).offset(sentCount(rank))];
            random.nextBytes(data[rank]);
        }
        return data;
    }

    private byte[][] run(BiFunction<RankLayout, PlanKey, Plan> planner, byte[][] data, IntBinaryOperator operator) {
        Simulator simulator = new Simulator(31L * root + 7L * count + size(), operator);
        byte[][] outputs = new byte[size()][];
        for (int rank = 0; rank < size(); rank++) {
            PlanKey planKey = planKey(rank);
            byte[] input = data[rank];
            outputs[rank] = receives(rank) ? new byte[(int) received(rank).offset(receivedCount(rank))] : null;
            boolean source = collective == Collective.BCAST && rank == root;
            if (source || (planKey.inPlace() && !is("SCATTER"))) {
                outputs[rank] = is("GATHER") || is("ALLGATHER") ? outputs[rank] : new byte[input.length];
                int at = is("GATHER") || is("ALLGATHER") ? (int) received(rank).offset(rank) : 0;
                System.arraycopy(input, 0, outputs[rank], at, input.length);
                input = null;
            } else if (planKey.inPlace()) {
                outputs[rank] = null;
            }
            int first = first(rank);
            input = collective == Collective.BCAST || !sends(rank) ? null : input;
            simulator.add(
                    planner.apply(layout(rank), planKey),
                    input,
                    outputs[rank],
                    source,
                    peer -> (first + peer) % size());
        }
        simulator.run();
        return outputs;
    }

    private byte[] expected(int rank, byte[][] data, Blocks[] sent) {
        if (!receives(rank) || (is("SCATTER") && inPlace && rank == root)) {
            return null;
        }
        int local = rank - first(rank);
        ByteBuffer result = ByteBuffer.allocate((int) received(rank).offset(receivedCount(rank)));
        if (collective.isReduction()) {
            int terms =
                    collective == Collective.SCAN ? rank + 1 : collective == Collective.EXSCAN ? rank : peerCount(rank);
            if (terms == 0) {
                return inPlace ? data[rank] : result.array();
            }
            ByteBuffer[] inputs = Arrays.stream(data).map(ByteBuffer::wrap).toArray(ByteBuffer[]::new);
            for (int at = is("REDUCE_SCATTER") ? (int) shares(rank).offset(local) : 0; result.hasRemaining(); at += 4) {
                int sum = inputs[peer(rank, 0)].getInt(at);
                for (int term = 1; term < terms; term++) {
                    sum = operator().applyAsInt(sum, inputs[peer(rank, term)].getInt(at));
                }
                result.putInt(sum);
            }
            return result.array();
        }
        Blocks blocks = received(rank);
        for (int index = 0; index < receivedCount(rank); index++) {
            int from = source(rank, index);
            int length = (int) blocks.size(index);
            if (from < 0) {
                result.position(result.position() + length);
            } else {
                int block = sentCount(from) == 1 ? 0 : collective.isNeighborhood() ? opposite(index) : local;
                result.put(data[from], (int) sent[from].offset(block), length);
            }
        }
        return result.array();
    }

    public RankLayout layout(int rank) {
        List<Integer> group = first(rank) == 0 ? nodes : Collections.nCopies(secondSize, 0);
        RankLayout layout =
                new RankLayout(rank - first(rank), group, size() - group.size(), List.of(), List.of(), false, false);
        return collective.isNeighborhood() && secondSize == 0
                ? layout.withNeighbors(neighbors(rank, -1), neighbors(rank, 1), !inPlace)
                : layout;
    }

    public PlanKey planKey(int rank) {
        int named = PlanKey.NO_ROOT;
        if (collective.isRooted() && (secondSize == 0 || rank == root || first(rank) != first(root))) {
            named = Math.floorMod(root - first(rank), size());
        }
        boolean here = inPlace && !collective.isNeighborhood() && collective.compareTo(Collective.BCAST) > 0;
        here &= !collective.isRooted() || rank == root;
        boolean vector = collective == Collective.BCAST || collective.isReduction();
        Blocks send = vector || (sends(rank) && (!here || is("SCATTER"))) ? sent(rank) : Blocks.NONE;
        Blocks receive = vector || (receives(rank) && !(here && is("SCATTER"))) ? received(rank) : Blocks.NONE;
        return PlanKey.of(collective, send, is("REDUCE_SCATTER") ? shares(rank) : receive)
                .withBlocking(blocking)
                .withRoot(named)
                .withOperator(4, commutative, commutative)
                .withInPlace(here);
    }

    private boolean is(String kind) {
        return collective.name().startsWith(kind);
    }

    private boolean varies() {
        return collective.name().endsWith("V") || collective.name().endsWith("W");
    }

    private int size() {
        return nodes.size() + secondSize;
    }

    /** The first rank of a rank's group. */
    private int first(int rank) {
        return rank < nodes.size() ? 0 : nodes.size();
    }

    private int peerCount(int rank) {
        return secondSize == 0 || first(rank) > 0 ? nodes.size() : secondSize;
    }

    private int peer(int rank, int index) {
        return secondSize == 0 || first(rank) > 0 ? index : nodes.size() + index;
    }

    private boolean sends(int rank) {
        return collective == Collective.BCAST || is("SCATTER") ? rank == root : facesRoot(rank);
    }

    private boolean receives(int rank) {
        return collective == Collective.REDUCE || is("GATHER") ? rank == root : facesRoot(rank);
    }

    private boolean facesRoot(int rank) {
        return !collective.isRooted() || secondSize == 0 || first(rank) != first(root);
    }

    /** A ring, closed if the count is odd, times a closed dimension of one rank; or a graph with a double edge. */
    private List<Integer> neighbors(int rank, int direction) {
        if (secondSize > 0) {
            return List.of();
        }
        IntUnaryOperator at = hop -> inPlace || count % 2 == 1 || (rank + hop >= 0 && rank + hop < size())
                ? Math.floorMod(rank + hop, size())
                : -1;
        int[] hops = inPlace ? new int[] {direction, direction, 3 * direction} : new int[] {-1, 1, 0, 0};
        return Arrays.stream(hops).map(at).boxed().toList();
    }

    private int opposite(int index) {
        return inPlace ? index : index ^ 1;
    }

    private int source(int rank, int index) {
        if (collective.isNeighborhood()) {
            return neighbors(rank, -1).get(index);
        }
        return collective == Collective.BCAST || is("SCATTER") ? root : peer(rank, index);
    }

    private int sentCount(int rank) {
        if (is("NEIGHBOR_ALLTOALL")) {
            return neighbors(rank, 1).size();
        }
        return is("SCATTER") || is("ALLTOALL") ? peerCount(rank) : 1;
    }

    private int receivedCount(int rank) {
        if (collective.isNeighborhood()) {
            return neighbors(rank, -1).size();
        }
        return is("GATHER") || is("ALLGATHER") || is("ALLTOALL") ? peerCount(rank) : 1;
    }

    private long bytes(int key) {
        return collective == Collective.BARRIER ? 0 : 4L * count * (varies() ? Math.floorMod(key + 1, 3) : 1);
    }

    private Blocks blocks(int blockCount, IntToLongFunction size) {
        return varies() ? Blocks.of(blockCount, size) : Blocks.each(bytes(0));
    }

    /** The blocks of a reduce-scatter, which add up to the same in both groups. */
    private Blocks shares(int rank) {
        int group = first(rank) == 0 ? nodes.size() : secondSize;
        long each = 4L * count * (secondSize == 0 ? 1 : size() - group);
        return collective == Collective.REDUCE_SCATTER_BLOCK || count % 2 == 0
                ? Blocks.each(each)
                : Blocks.of(group, index -> index % 2 == 1 ? 0 : index + 1 < group ? 2 * each : each);
    }

    private Blocks sent(int rank) {
        if (is("REDUCE_SCATTER")) {
            return Blocks.each(shares(rank).offset(first(rank) == 0 ? nodes.size() : secondSize));
        }
        if (is("NEIGHBOR_ALLTOALL")) {
            return blocks(sentCount(rank), index -> bytes(rank + index));
        }
        if (is("SCATTER") || is("ALLTOALL")) {
            return blocks(sentCount(rank), index -> bytes(pair(rank, peer(rank, index))));
        }
        return Blocks.each(bytes(rank));
    }

    /** In place, what two ranks send each other must be of one size. */
    private int pair(int from, int to) {
        return inPlace ? from + to : 2 * from + to;
    }

    private Blocks received(int rank) {
        if (is("REDUCE_SCATTER")) {
            return Blocks.each(shares(rank).size(rank - first(rank)));
        }
        return blocks(receivedCount(rank), index -> {
            int from = source(rank, index);
            if (is("NEIGHBOR_ALLTOALL")) {
                return bytes(from + opposite(index));
            }
            return bytes(is("SCATTER") || is("ALLTOALL") ? pair(from, rank) : from);
        });
    }
}
