package io.tutti.system.patterns;

import static io.tutti.system.patterns.Cases.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.sun.management.ThreadMXBean;
import io.tutti.Communicator;
import io.tutti.Grid;
import io.tutti.array.ArrayLayout;
import io.tutti.array.Box;
import io.tutti.array.DistributedArray;
import io.tutti.array.Stencil;
import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.op.DoubleOp;
import io.tutti.op.IntOp;
import io.tutti.testkit.MpiTest;
import io.tutti.testkit.RankControl;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@MpiTest(ranks = 6, mode = MpiTest.Mode.THREADS)
class DistributedArrayTest {
    private static final int UNTOUCHED = -1;

    /** A cell's place in the whole array, with indices wrapped around. */
    static int numberOf(int[] index, int[] shape) {
        int number = 0;
        for (int d = 0; d < shape.length; d++) {
            number = number * shape[d] + Math.floorMod(index[d], shape[d]);
        }
        return number;
    }

    static DistributedArray<int[]> numbered(Communicator ranks, ArrayLayout layout) {
        DistributedArray<int[]> array = DistributedArray.of(ranks, Datatype.INT, layout);
        Arrays.fill(array.data(), UNTOUCHED);
        int[] shape = layout.shape();
        array.forEachCell((offset, index) -> array.data()[offset] = numberOf(index, shape));
        return array;
    }

    /** Often with ranks that own nothing, and with ghosts wider than a block or than the whole array. */
    static ArrayLayout randomLayout(Random random, int ranks, int[] shape) {
        int[] extents = new int[shape.length];
        int left = ranks;
        int first = random.nextInt(shape.length);
        for (int i = 0; i < shape.length; i++) {
            int extent = 1 + random.nextInt(left);
            extents[(first + i) % shape.length] = extent;
            left /= extent;
        }
        boolean[] periodic = new boolean[shape.length];
        IntStream.range(0, shape.length).forEach(d -> periodic[d] = random.nextBoolean());
        return ArrayLayout.of(Grid.of(extents).periodicIn(periodic), shape)
                .withGhosts(
                        random.nextBoolean() ? Stencil.STAR : Stencil.BOX,
                        random.ints(shape.length, 0, shape.length > 3 ? 2 : 4).toArray());
    }

    static int[] randomShape(Random random) {
        return random.ints(1 + random.nextInt(4), 1, 8).toArray();
    }

    private static List<int[]> cellsOf(Box box, int... widths) {
        List<int[]> cells = List.of(new int[0]);
        for (int d = 0; d < box.dimensions(); d++) {
            int width = widths.length == 0 || box.isEmpty() ? 0 : widths[d];
            List<int[]> longer = new ArrayList<>();
            for (int[] cell : cells) {
                for (int i = box.start(d) - width; i < box.end(d) + width; i++) {
                    longer.add(IntStream.concat(IntStream.of(cell), IntStream.of(i))
                            .toArray());
                }
            }
            cells = longer;
        }
        return cells;
    }

    @Test
    void anExchangeFillsExactlyTheGhostsOfItsStencil(Communicator world) {
        for (int seed = 0; seed < 80; seed++) {
            Random random = new Random(seed * 7919L);
            ArrayLayout layout = randomLayout(random, world.size(), randomShape(random));
            try (DistributedArray<int[]> array = numbered(world, layout)) {
                if (seed % 2 == 0) {
                    array.exchangeGhosts();
                } else {
                    array.exchangeGhosts(() -> assertInteriorAndBoundaryMakeTheBlock(array));
                }
                assertGhosts(array);
            }
        }
    }

    private static void assertGhosts(DistributedArray<int[]> array) {
        ArrayLayout layout = array.layout();
        int[] shape = layout.shape();
        List<int[]> cells = cellsOf(
                array.block(),
                IntStream.range(0, shape.length).map(layout::ghostWidth).toArray());
        assertEquals(cells.size(), array.data().length);
        for (int[] cell : cells) {
            int outside = 0;
            boolean exists = true;
            for (int d = 0; d < shape.length; d++) {
                outside += cell[d] < array.start(d) || cell[d] >= array.end(d) ? 1 : 0;
                exists &= layout.grid().isPeriodic(d) || (cell[d] >= 0 && cell[d] < shape[d]);
            }
            boolean isFilled = exists && (outside <= 1 || layout.stencil() == Stencil.BOX);
            assertEquals(
                    isFilled ? numberOf(cell, shape) : UNTOUCHED,
                    array.data()[array.offset(cell)],
                    () -> Arrays.toString(cell) + " of " + layout);
        }
    }

    private static void assertInteriorAndBoundaryMakeTheBlock(DistributedArray<int[]> array) {
        List<int[]> cells = new ArrayList<>(cellsOf(array.interior()));
        for (int d = 0; d < array.block().dimensions() && !cells.isEmpty(); d++) {
            assertEquals(
                    array.start(d) + array.layout().ghostWidth(d),
                    array.interior().start(d));
            assertEquals(
                    array.end(d) - array.layout().ghostWidth(d),
                    array.interior().end(d));
        }
        array.boundary().forEach(box -> cells.addAll(cellsOf(box)));
        assertArrayEquals(
                cellsOf(array.block()).stream().mapToInt(array::offset).toArray(),
                cells.stream().mapToInt(array::offset).sorted().toArray());
    }

    @Test
    void cellsKeepTheirValuesInAnyOtherLayout(Communicator world) {
        for (int seed = 0; seed < 25; seed++) {
            Random random = new Random(seed * 7919L);
            int[] shape = randomShape(random);
            int[] all = IntStream.range(0, IntStream.of(shape).reduce(1, (a, b) -> a * b))
                    .toArray();
            int root = random.nextInt(world.size());
            try (DistributedArray<int[]> from = numbered(world, randomLayout(random, world.size(), shape));
                    DistributedArray<int[]> to =
                            DistributedArray.of(world, Datatype.INT, randomLayout(random, world.size(), shape))) {
                from.copyTo(to);
                to.forEachCell((offset, index) -> {
                    assertEquals(numberOf(index, shape), to.data()[offset]);
                    assertEquals(world.rank(), to.layout().ownerOf(index));
                });
                assertArrayEquals(world.rank() == root ? all : new int[0], to.gather(root));
                assertArrayEquals(new int[] {IntStream.of(all).sum()}, from.allreduce(IntOp.SUM));
                to.scatter(
                        world.rank() == root
                                ? IntStream.of(all).map(n -> -2 - n).toArray()
                                : null,
                        root);
                to.forEachCell((offset, index) -> assertEquals(-2 - numberOf(index, shape), to.data()[offset]));
                assertArrayEquals(new int[] {-2}, to.allreduce(IntOp.MAX));
            }
        }
    }

    @Test
    void complexPencilsAreTransposedAndSummed(Communicator world) {
        ArrayLayout alongZ = ArrayLayout.of(Grid.of(3, 2, 1), 5, 7, 1500).withGhosts(Stencil.STAR, 1);
        ArrayLayout alongX = ArrayLayout.of(Grid.of(2, 3, 1), 7, 1500, 5);
        try (DistributedArray<double[]> z = DistributedArray.of(world, Datatype.DOUBLE_COMPLEX, alongZ);
                DistributedArray<double[]> x = DistributedArray.of(world, Datatype.DOUBLE_COMPLEX, alongX)) {
            z.forEachCell((offset, index) -> {
                z.data()[offset] = 100 * index[2] + 10 * index[1] + index[0];
                z.data()[offset + 1] = 1;
            });
            z.transposeTo(x, 1, 2, 0);
            assertEquals(2, x.stride(2));
            x.forEachCell((offset, index) -> {
                assertEquals(offset, x.offset(index[0], index[1], index[2]));
                assertEquals(100 * index[1] + 10 * index[0] + index[2], x.data()[offset]);
            });
            double cells = 5 * 7 * 1500;
            assertArrayEquals(new double[] {cells * (100 * 749.5 + 30 + 2), cells}, z.allreduce(DoubleOp.SUM));
            assertArrayEquals(z.allreduce(DoubleOp.SUM), x.allreduce(DoubleOp.SUM));
        }
    }

    @Test
    void anExactSumLeavesOutTheGhosts(Communicator world) {
        ArrayLayout layout = ArrayLayout.of(Grid.of(2, 2), 9, 9).withGhosts(Stencil.BOX, 2);
        try (DistributedArray<double[]> array = DistributedArray.of(world, Datatype.DOUBLE, layout)) {
            Arrays.fill(array.data(), 0.5);
            assertEquals(40.5, world.exactSum(array.asBuffer()));
        }
    }

    @MpiTest(ranks = 2)
    void anExchangeAllocatesNothing(Communicator world) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        ArrayLayout layout =
                ArrayLayout.of(Grid.of(1, 2).periodicIn(0, 1), 16, 16).withGhosts(Stencil.BOX, 1);
        try (DistributedArray<int[]> array = numbered(world, layout)) {
            // A wait that has to block allocates, so the best of many rounds counts.
            long least = Long.MAX_VALUE;
            for (int round = 0; round < 2000; round++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                array.exchangeGhosts();
                least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            }
            assertThat(least).isZero();
        }
    }

    @Test
    void aMistakeOnOneRankFailsAllAndSpoilsNothing(Communicator world) {
        boolean isOdd = world.rank() == 4;
        Grid grid = Grid.of(3, 2);
        ArrayLayout layout = ArrayLayout.of(grid, 6, 6);
        assertFails(ErrorClass.NOT_SAME, () -> numbered(world, isOdd ? ArrayLayout.of(grid, 6, 7) : layout), "[6, ");
        assertFails(ErrorClass.ARG, () -> numbered(world, isOdd ? null : layout), "the layout is null");
        assertFails(ErrorClass.DIMS, () -> numbered(world, ArrayLayout.of(Grid.of(7), 9)), "more than 6 ranks");
        assertFails(ErrorClass.COUNT, () -> numbered(world, ArrayLayout.of(grid, 1 << 20, 1 << 20)), "do not fit");
        assertFails(ErrorClass.TYPE, () -> DistributedArray.of(world, Datatype.INT2, layout), "INT2", "DOUBLE");
        try (DistributedArray<int[]> array = numbered(world, layout);
                DistributedArray<int[]> other = numbered(world, ArrayLayout.of(grid, 6, 5))) {
            assertFails(ErrorClass.DIMS, () -> array.copyTo(other), "needs the shape [6, 6]");
            assertFails(ErrorClass.BUFFER, () -> array.copyTo(array), "itself");
            assertFails(ErrorClass.DIMS, () -> array.transposeTo(other, 1, 1), "[1, 1]");
            assertFails(ErrorClass.COUNT, () -> array.scatter(new int[35], 2), "36 elements, not 35");
            assertFails(ErrorClass.ROOT, () -> array.gather(isOdd ? 6 : 0), "the root is 6");
            assertFails(ErrorClass.OP, () -> array.allreduce(IntOp.of((a, b) -> a)), "not commutative");
            assertFails(ErrorClass.ARG, () -> array.offset(array.end(0), array.start(1)), "not on this rank");
            assertThatThrownBy(() -> array.exchangeGhosts(() -> {
                        throw new IllegalStateException("in the kernel");
                    }))
                    .hasMessage("in the kernel");
            array.exchangeGhosts();
            assertArrayEquals(new int[] {35}, array.allreduce(IntOp.MAX));
        }
    }

    @MpiTest(ranks = 4)
    void aLostRankFailsTheExchangesOfThoseThatAreNotItsNeighbors(Communicator world, RankControl control) {
        DistributedArray<int[]> array =
                numbered(world, ArrayLayout.of(Grid.of(4), 8).withGhosts(Stencil.STAR, 1));
        assertThatThrownBy(() -> {
                    for (int step = 0; step < 100; step++) {
                        if (step == 10 && world.rank() == 3) {
                            control.kill(3);
                        }
                        array.exchangeGhosts();
                    }
                })
                .isInstanceOf(MpiException.class);
    }
}
