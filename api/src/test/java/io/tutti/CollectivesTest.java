package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.op.IntOp;
import io.tutti.op.LongOp;
import io.tutti.op.Op;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** Every collective in every form, against results worked out from the ranks. */
@ParameterizedClass
@CsvSource({"0, false", "0 0 0 0, true", "0 1 0 1 2, false"})
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CollectivesTest {
    private static final int[] COUNTS = {0, 1, 9_000};

    /** Writes the digits of its operands one after the other, so any wrong order shows. */
    private static final Op<long[]> APPEND = LongOp.of((left, right) -> Long.parseLong(left + "" + right));

    @Parameter(0)
    String nodes;

    @Parameter(1)
    String checking;

    private Ranks ranks;

    @BeforeParameterizedClassInvocation
    void start() {
        ranks = new Ranks(
                Map.of("TUTTI_CHECK_COLLECTIVES", checking),
                Stream.of(nodes.split(" ")).mapToInt(Integer::parseInt).toArray());
    }

    @AfterParameterizedClassInvocation
    void stop() {
        ranks.close();
    }

    private interface Check {
        void run(Communicator world, Form form, int count, boolean inPlace);
    }

    private void inEveryWay(Check check) {
        ranks.run(mpi -> {
            for (Form form : Form.values()) {
                for (int count : COUNTS) {
                    check.run(mpi.world(), form, count, false);
                    check.run(mpi.world(), form, count, true);
                }
            }
        });
    }

    static int[] block(int from, int to, int count) {
        return IntStream.range(0, count).map(i -> 100 * i + 10 * from + to).toArray();
    }

    static int[] join(int blocks, IntFunction<int[]> block) {
        return IntStream.range(0, blocks)
                .flatMap(i -> IntStream.of(block.apply(i)))
                .toArray();
    }

    static int[] sum(int ranks, int count) {
        return IntStream.range(0, count)
                .map(i -> 100 * i * ranks + 5 * ranks * (ranks - 1))
                .toArray();
    }

    static void assertSame(int[] actual, int[] expected) {
        assertThat(Arrays.mismatch(actual, expected))
                .as("the first wrong index")
                .isEqualTo(-1);
    }

    @Test
    void noRankLeavesABarrierBeforeAllHaveEntered() {
        AtomicInteger arrived = new AtomicInteger();
        ranks.run(mpi -> {
            Communicator world = mpi.world();
            for (Form form : Form.values()) {
                arrived.incrementAndGet();
                form.call(world, world::barrier, Operations::barrier);
                assertThat(arrived.get()).isGreaterThanOrEqualTo(world.size() * (form.ordinal() + 1));
            }
        });
    }

    @Test
    void rootedCallsWorkFromEveryRoot() {
        inEveryWay((world, form, count, inPlace) -> {
            int me = world.rank();
            for (int each = count > 1 ? world.size() - 1 : 0; each < world.size(); each++) {
                int root = each;
                int[] sums = block(me, 0, count);
                Buffer<int[]> result = Buffer.of(sums);
                Buffer<int[]> input = inPlace ? Buffer.of(sums) : Buffer.of(sums.clone());
                form.call(
                        world,
                        () -> world.reduce(input, me == root ? result : null, IntOp.SUM, root),
                        calls -> calls.reduce(input, result, IntOp.SUM, root));
                form.call(world, () -> world.broadcast(result, root), calls -> calls.broadcast(result, root));
                assertSame(sums, sum(world.size(), count));

                int[] expected = join(world.size(), rank -> block(rank, 0, count));
                int[] gathered = new int[expected.length];
                int[] mine = block(me, 0, count);
                System.arraycopy(mine, 0, gathered, me * count, inPlace ? count : 0);
                Buffer<int[]> all = me == root ? Buffer.of(gathered) : null;
                Buffer<int[]> own = inPlace && me == root ? all : Buffer.of(mine);
                form.call(world, () -> world.gather(own, all, root), calls -> calls.gather(own, all, root));
                Arrays.fill(mine, inPlace && me == root ? count : 0, count, -1);
                form.call(world, () -> world.scatter(all, own, root), calls -> calls.scatter(all, own, root));
                assertSame(mine, block(me, 0, count));
                if (me == root) {
                    assertSame(gathered, expected);
                }
            }
        });
    }

    @Test
    void allgatherAndAlltoall() {
        inEveryWay((world, form, count, inPlace) -> {
            int me = world.rank();
            int[] got = new int[count * world.size()];
            System.arraycopy(block(me, 0, count), 0, got, me * count, inPlace ? count : 0);
            Buffer<int[]> all = Buffer.of(got);
            Buffer<int[]> own = inPlace ? Buffer.of(got, me * count, count) : Buffer.of(block(me, 0, count));
            form.call(world, () -> world.allgather(own, all), calls -> calls.allgather(own, all));
            assertSame(got, join(world.size(), rank -> block(rank, 0, count)));

            int[] sent = join(world.size(), rank -> block(me, rank, count));
            Buffer<int[]> send = Buffer.of(sent);
            Buffer<int[]> receive = inPlace ? send : all;
            form.call(world, () -> world.alltoall(send, receive), calls -> calls.alltoall(send, receive));
            assertSame(inPlace ? sent : got, join(world.size(), rank -> block(rank, me, count)));
        });
    }

    /** Blocks in reverse order with a gap after each, filled from {@code content}. */
    private static Blocks scattered(int blocks, IntFunction<int[]> content) {
        int[] counts =
                IntStream.range(0, blocks).map(i -> content.apply(i).length).toArray();
        int[] places = IntStream.range(0, blocks)
                .map(i -> IntStream.range(i + 1, blocks)
                        .map(later -> counts[later] + 1)
                        .sum())
                .toArray();
        int[] memory = join(blocks, i -> Arrays.copyOf(content.apply(blocks - 1 - i), counts[blocks - 1 - i] + 1));
        return Blocks.of(Buffer.of(memory), counts, places);
    }

    private static void assertHolds(Blocks blocks, IntFunction<int[]> expected) {
        for (int i = 0; i < blocks.size(); i++) {
            int[] got = new int[(int) blocks.get(i).bytes() / Integer.BYTES];
            blocks.get(i).packInto(Buffer.untyped(got, 0, blocks.get(i).bytes(), Datatype.PACKED), 0);
            assertSame(got, expected.apply(i));
        }
    }

    @Test
    void blocksOfAnySizeAndPlace() {
        inEveryWay((world, form, count, inPlace) -> {
            int me = world.rank();
            int root = world.size() / 2;
            IntFunction<int[]> of = rank -> block(rank, 0, count * ((rank + 1) % 3));
            Supplier<Blocks> room = () -> scattered(
                    world.size(), rank -> inPlace && rank == me ? of.apply(me) : new int[of.apply(rank).length]);
            Blocks all = room.get();
            Buffer<?> own = inPlace ? all.get(me) : Buffer.of(of.apply(me));
            form.call(world, () -> world.allgatherv(own, all), calls -> calls.allgatherv(own, all));
            assertHolds(all, of);

            Blocks atRoot = me == root ? room.get() : null;
            Buffer<?> sent = inPlace && me == root ? atRoot.get(me) : own;
            form.call(world, () -> world.gatherv(sent, atRoot, root), calls -> calls.gatherv(sent, atRoot, root));
            Buffer<?> back = inPlace && me == root ? sent : Buffer.of(new int[(int) own.count()]);
            form.call(world, () -> world.scatterv(atRoot, back, root), calls -> calls.scatterv(atRoot, back, root));
            assertHolds(Blocks.of(List.of(back)), only -> of.apply(me));

            IntUnaryOperator size = rank -> count * ((me + rank) % 3);
            Blocks send = scattered(world.size(), rank -> block(me, rank, size.applyAsInt(rank)));
            Blocks receive = inPlace ? send : scattered(world.size(), rank -> new int[size.applyAsInt(rank)]);
            form.call(world, () -> world.alltoallv(send, receive), calls -> calls.alltoallv(send, receive));
            assertHolds(receive, rank -> block(rank, me, size.applyAsInt(rank)));

            Blocks strided = Blocks.of(IntStream.range(0, world.size())
                    .map(size)
                    .mapToObj(n -> Buffer.of(new int[2 * n], 0, 1, Datatype.INT.vector(n, 1, 2)))
                    .toList());
            form.call(world, () -> world.alltoallw(receive, strided), calls -> calls.alltoallw(receive, strided));
            assertHolds(strided, rank -> block(me, rank, size.applyAsInt(rank)));
        });
    }

    @Test
    void reductions() {
        inEveryWay((world, form, count, inPlace) -> {
            int me = world.rank();
            int size = world.size();
            int[] got = new int[count];
            Buffer<int[]> out = Buffer.of(got);
            Buffer<int[]> in = inPlace ? out : Buffer.of(block(me, 0, count));
            Runnable refill =
                    () -> System.arraycopy(inPlace || me == 0 ? block(me, 0, count) : new int[count], 0, got, 0, count);
            refill.run();
            form.call(world, () -> world.allreduce(in, out, IntOp.SUM), calls -> calls.allreduce(in, out, IntOp.SUM));
            assertSame(got, sum(size, count));
            refill.run();
            form.call(world, () -> world.scan(in, out, IntOp.SUM), calls -> calls.scan(in, out, IntOp.SUM));
            assertSame(got, sum(me + 1, count));
            refill.run();
            form.call(world, () -> world.exscan(in, out, IntOp.SUM), calls -> calls.exscan(in, out, IntOp.SUM));
            assertSame(got, sum(Math.max(1, me), count));

            int[] vector = block(me, 0, count * size);
            Buffer<int[]> whole = Buffer.of(vector);
            Buffer<int[]> part = inPlace ? whole : out;
            form.call(
                    world,
                    () -> world.reduceScatterBlock(whole, part, IntOp.SUM),
                    calls -> calls.reduceScatterBlock(whole, part, IntOp.SUM));
            assertSame(
                    Arrays.copyOf(inPlace ? vector : got, count),
                    Arrays.copyOfRange(sum(size, count * size), me * count, (me + 1) * count));

            long[] counts = LongStream.range(0, size).map(rank -> rank * count).toArray();
            int[] longer = block(me, 0, count * size * (size - 1) / 2);
            int[] share = inPlace ? longer : new int[me * count];
            form.call(
                    world,
                    () -> world.reduceScatter(Buffer.of(longer), Buffer.of(share), counts, IntOp.SUM),
                    calls -> calls.reduceScatter(Buffer.of(longer), Buffer.of(share), counts, IntOp.SUM));
            int first = count * me * (me - 1) / 2;
            assertSame(
                    Arrays.copyOf(share, me * count),
                    Arrays.copyOfRange(sum(size, longer.length), first, first + me * count));
        });
    }

    @Test
    void operatorsThatDoNotCommuteKeepRankOrder() {
        ranks.run(mpi -> {
            Communicator world = mpi.world();
            long digit = world.rank() + 1;
            long all = Long.parseLong("12345".substring(0, world.size()));
            assertThat(world.allreduce(digit, APPEND)).isEqualTo(all);
            assertThat(world.reduce(digit, APPEND, world.size() - 1)).isEqualTo(digit == world.size() ? all : 0);
            assertThat(world.scan(digit, APPEND)).isEqualTo(Long.parseLong("12345".substring(0, (int) digit)));
        });
    }

    @Test
    void derivedTypesTransposeAndLeaveTheirGapsAlone() {
        ranks.run(mpi -> {
            Communicator world = mpi.world();
            int size = world.size();
            Datatype<int[]> column = Datatype.INT.vector(3, 1, size).resized(0, Integer.BYTES);
            int[] matrix = new int[3 * size];
            world.allgather(Buffer.of(block(world.rank(), 0, 3)), Buffer.of(matrix, 0, size, column));
            assertSame(matrix, join(3, row -> join(size, rank -> new int[] {100 * row + 10 * rank})));

            int[] pairs = {1, -1, 2, -1};
            Datatype<int[]> even = Datatype.INT.vector(2, 1, 2);
            world.allreduce(Buffer.of(pairs, 0, 1, even), Buffer.of(pairs, 0, 1, even), IntOp.SUM);
            world.allreduce(Buffer.of(pairs, 0, 1, even), Buffer.of(pairs, 1, 1, even), IntOp.MAX);
            assertThat(pairs).containsExactly(size, size, 2 * size, 2 * size);
        });
    }

    @Test
    void aByteSwappedDirectBufferCanBeWrappedTwice() {
        ranks.run(mpi -> {
            Communicator world = mpi.world();
            IntBuffer direct = ByteBuffer.allocateDirect(4 * world.size()).asIntBuffer();
            direct.put(0, join(world.size(), rank -> block(world.rank(), rank, 1)));
            world.alltoall(Buffer.of(direct), Buffer.of(direct));
            int[] got = new int[world.size()];
            direct.get(got);
            assertSame(got, join(world.size(), rank -> block(rank, world.rank(), 1)));
        });
    }

    @Test
    void manyCallsAreUnderWayAtOnceAndPersistentOnesStartInAnyOrder() {
        ranks.run(mpi -> {
            Communicator world = mpi.world();
            int[] sums = block(world.rank(), 0, 100);
            try (RequestScope pending = world.requests()) {
                Buffer<int[]> all = Buffer.of(sums);
                IntStream.range(0, sums.length)
                        .forEach(i -> pending.allreduce(all.slice(i, 1), all.slice(i, 1), IntOp.SUM));
            }
            assertSame(sums, sum(world.size(), 100));

            int[] values = new int[3];
            List<PersistentRequest> both = List.of(
                    world.persistent().allreduce(Buffer.of(values, 0, 1), Buffer.of(values, 1, 1), IntOp.MAX),
                    world.persistent().allreduce(Buffer.of(values, 0, 1), Buffer.of(values, 2, 1), IntOp.MIN));
            for (int round = 0; round < 5; round++) {
                values[0] = round + world.rank();
                both.get(world.rank() % 2).start();
                both.get(1 - world.rank() % 2).start();
                both.forEach(Request::await);
                assertThat(values).endsWith(round + world.size() - 1, round);
            }
        });
    }

    @Test
    void aCallAdvancesWhileItsRankMakesNoOther() {
        CountDownLatch othersDone = new CountDownLatch(nodes.split(" ").length - 1);
        ranks.run(mpi -> {
            Communicator world = mpi.world();
            int[] sums = block(world.rank(), 0, 100_000);
            Request request = world.nonBlocking().allreduce(Buffer.of(sums), Buffer.of(sums), IntOp.SUM);
            if (world.rank() == 0) {
                othersDone.await();
            }
            request.await();
            othersDone.countDown();
            assertSame(sums, sum(world.size(), sums.length));
        });
    }
}
