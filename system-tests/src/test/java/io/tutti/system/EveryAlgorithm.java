package io.tutti.system;

import io.tutti.Blocks;
import io.tutti.CartesianCommunicator;
import io.tutti.Communicator;
import io.tutti.Grid;
import io.tutti.Intercommunicator;
import io.tutti.Mpi;
import io.tutti.Request;
import io.tutti.Selection;
import io.tutti.buffer.Buffer;
import io.tutti.op.BooleanOp;
import io.tutti.op.IntOp;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Forces each id of {@code tutti info algorithms} on four ranks, and checks the result and what ran.
 */
final class EveryAlgorithm {
    private static final Pattern ID = Pattern.compile("(?:MPIR_|MPIDI_)?(.+?)(?:_(intra|inter|allcomm)_.*|\\.(.*))");
    private static final int COUNT = 12;

    private final Communicator on;
    private final int me;
    private final int root;

    /** The ranks in the world of those that this one hears from. */
    private final int[] peers;

    private EveryAlgorithm(Mpi mpi, Communicator on, int root) {
        this.on = on;
        this.root = root;
        me = mpi.world().rank();
        peers = on instanceof CartesianCommunicator ? new int[] {(me + 3) % 4, (me + 1) % 4} : on.allgather(me);
    }

    /** Returns the lines that could be run. */
    static List<String> run(Mpi mpi, List<String> listing) throws Exception {
        List<String> done = new ArrayList<>();
        Communicator world = mpi.world();
        int me = world.rank();
        Communicator inter = world.split(me == 0 ? 0 : 1, 0).intercommunicator(0, world, me == 0 ? 1 : 0, 0);
        List<EveryAlgorithm> between = List.of(
                new EveryAlgorithm(mpi, inter, me == 0 ? Communicator.ROOT : 0),
                new EveryAlgorithm(mpi, inter, me == 0 ? 1 : me == 2 ? Communicator.ROOT : Communicator.PROC_NULL));
        EveryAlgorithm all = new EveryAlgorithm(mpi, world.duplicate(), 3);
        EveryAlgorithm node = new EveryAlgorithm(mpi, world.splitByNode(0), 1);
        EveryAlgorithm ring = new EveryAlgorithm(
                mpi, world.cartesian(Grid.of(4).periodicIn(0)).orElseThrow(), 0);
        for (String line : listing) {
            List<EveryAlgorithm> sites = line.contains("an intercommunicator")
                    ? between
                    : List.of(line.contains("eighbor_") ? ring : line.contains("on one node") ? node : all);
            boolean isPossible = !(line.contains("eighbor_") && sites == between);
            for (EveryAlgorithm site : isPossible ? sites : List.<EveryAlgorithm>of()) {
                require(world.allreduce(site.ran(line), BooleanOp.LOR), "no rank ran " + line);
            }
            if (isPossible) {
                done.add(line);
            }
        }
        return done;
    }

    /** Returns whether this rank had a part in the id. It throws if this rank ran another. */
    private boolean ran(String line) throws Exception {
        String[] columns = line.split(" +");
        Matcher id = ID.matcher(columns[0]);
        require(id.matches(), line);
        String label = id.group(1).toLowerCase(Locale.ROOT);
        String name = id.group(3) == null ? columns[0] : id.group(3);
        boolean isComposition = columns[1].equals("composition");
        on.algorithms().force(label, isComposition ? name : "", isComposition ? "" : name);
        call(label, line.contains("a call in place"), line);
        Selection run = on.algorithms().lastRun().orElseThrow();
        on.algorithms().force(label, "", "");
        if (isComposition) {
            require(run.composition().equals(columns[2]), line + " ran " + run);
        } else if (!List.of("nb", "auto", "smp").contains(columns[1])) { // these only choose further
            require(run.algorithms().stream().allMatch(name::equals), line + " ran " + run);
        }
        return !run.algorithms().isEmpty();
    }

    private void call(String label, boolean inPlace, String line) throws Exception {
        String kind = label.replaceFirst("^i", "");
        boolean isInter = on instanceof Intercommunicator;
        boolean isRoot = root == (isInter ? Communicator.ROOT : on.rank());
        int rank = on.rank();
        // Both groups of an intercommunicator divide the vector of a reduce-scatter.
        int share = kind.startsWith("reduce_scatter") ? COUNT / on.size() : COUNT;
        int[] sent =
                IntStream.range(0, COUNT * peers.length).map(i -> value(me, i)).toArray();
        int[] got = inPlace ? sent : new int[sent.length];
        Buffer<int[]> in = Buffer.of(sent, 0, COUNT);
        Buffer<int[]> out = Buffer.of(got, 0, share);
        int[] counts = IntStream.of(peers).map(peer -> COUNT).toArray();
        boolean isDivided = kind.endsWith("v") || kind.endsWith("w");
        Object from = isDivided ? Blocks.of(Buffer.of(sent), counts) : Buffer.of(sent);
        Object into = isDivided ? Blocks.of(Buffer.of(got), counts) : Buffer.of(got);
        long[] shares = LongStream.generate(() -> share).limit(on.size()).toArray();
        IntUnaryOperator gathered = i -> value(peers[i / COUNT], i % COUNT);
        Consumer<Object[]> call = arguments -> invoke(label, arguments);
        int[] expected;
        switch (kind.replaceFirst("[vw]$", "")) {
            case "barrier" -> expected = after(0, i -> 0, call);
            case "bcast" ->
                expected = after(
                        isRoot || root < 0 ? 0 : COUNT, i -> value(peers[root], i), call, isRoot ? in : out, root);
            case "gather" -> expected = after(isRoot ? got.length : 0, gathered, call, in, into, root);
            case "scatter" ->
                expected =
                        after(root < 0 ? 0 : COUNT, i -> value(peers[root], rank * COUNT + i), call, from, out, root);
            case "allgather", "neighbor_allgather" -> expected = after(got.length, gathered, call, in, into);
            case "alltoall" ->
                expected = after(got.length, i -> value(peers[i / COUNT], rank * COUNT + i % COUNT), call, from, into);
            case "neighbor_alltoall" ->
                expected = after(got.length, i -> value(peers[i / COUNT], (i + COUNT) % got.length), call, from, into);
            case "reduce" -> expected = after(isRoot ? COUNT : 0, sum(peers.length, 0), call, in, out, IntOp.SUM, root);
            case "allreduce" -> expected = after(COUNT, sum(peers.length, 0), call, in, out, IntOp.SUM);
            case "reduce_scatter" ->
                expected = after(share, sum(peers.length, rank * share), call, in, out, shares, IntOp.SUM);
            case "reduce_scatter_block" ->
                expected = after(share, sum(peers.length, rank * share), call, in, out, IntOp.SUM);
            case "scan" -> expected = after(COUNT, sum(rank + 1, 0), call, in, out, IntOp.SUM);
            case "exscan" -> expected = after(COUNT, sum(rank, 0), call, in, out, IntOp.SUM);
            default -> throw new AssertionError(line);
        }
        require(Arrays.equals(got, Arrays.copyOf(expected, got.length)), line + " gave " + Arrays.toString(got));
    }

    /** Makes the call, and returns what it should have received. */
    private static int[] after(int count, IntUnaryOperator expected, Consumer<Object[]> call, Object... arguments) {
        call.accept(arguments);
        return IntStream.range(0, count).map(expected).toArray();
    }

    /** The blocking and the non-blocking calls have the same names and parameters, but no common type. */
    private void invoke(String label, Object[] arguments) {
        String name = label.replaceFirst("^i", "").replace("_", "").replace("bcast", "broadcast");
        Object target = label.startsWith("i") ? on.nonBlocking() : on;
        try {
            Object request = Stream.of(target.getClass().getMethods())
                    .filter(method -> method.getName().equalsIgnoreCase(name))
                    .filter(method -> method.getReturnType() == (target == on ? void.class : Object.class))
                    .findFirst()
                    .orElseThrow()
                    .invoke(target, arguments);
            if (request != null) {
                ((Request) request).await();
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(label, e);
        }
    }

    private IntUnaryOperator sum(int ranks, int first) {
        return i -> IntStream.of(peers)
                .limit(ranks)
                .map(peer -> value(peer, first + i))
                .sum();
    }

    private static int value(int rank, int index) {
        return 1000 * (1 << rank) + index;
    }

    private static void require(boolean condition, String complaint) {
        if (!condition) {
            throw new AssertionError(complaint);
        }
    }
}
