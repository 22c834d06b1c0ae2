package io.tutti.array;

import io.tutti.Communicator;
import io.tutti.Similarity;
import io.tutti.array.Redistribution.Side;
import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.internal.patterns.Checks;
import io.tutti.internal.patterns.CollectiveSteps;
import io.tutti.op.Op;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An array of which each rank owns one block. A rank keeps its block and the ghost cells round it in one Java array,
 * with the last index varying fastest. Indices are always global.
 *
 * <pre>{@code
 * u.exchangeGhosts();
 * double[] a = u.data();
 * for (int i = u.start(0); i < u.end(0); i++) {
 *     for (int j = u.start(1), at = u.offset(i, j); j < u.end(1); j++, at++) {
 *         next[at] = (a[at - 1] + a[at + 1] + a[at - u.stride(0)] + a[at + u.stride(0)]) / 4;
 *     }
 * }
 * }</pre>
 *
 * <p>All ranks make the collective calls, in the same order and one at a time, also those that own nothing.
 *
 * @param <A> the type of the Java array, such as {@code double[]}
 */
public final class DistributedArray<A> implements AutoCloseable {
    /** What {@link #forEachCell} calls. */
    @FunctionalInterface
    public interface CellVisitor {
        /** Takes a cell's place in {@link #data}, and its indices in an array that the next call overwrites. */
        void visit(int offset, int[] index);
    }

    final Communicator ranks;
    final LocalBlock<A> local;

    private final ArrayLayout layout;
    private final Box block;
    private final GhostExchange ghosts;

    private DistributedArray(Communicator parent, ArrayLayout layout, LocalBlock<A> local) {
        this.layout = layout;
        this.local = local;
        ranks = parent.duplicate();
        ranks.setName("array " + Arrays.toString(layout.shape()));
        block = layout.blockOf(ranks.rank());
        ghosts = new GhostExchange(ranks, layout, local);
    }

    /**
     * Makes an array of zeros. It is collective, with the same arguments on all ranks.
     *
     * @param type the predefined datatype of a primitive, an unsigned or complex number, or {@code FLOAT16}. A complex
     *     cell takes two elements of the Java array.
     */
    public static <A> DistributedArray<A> of(Communicator ranks, Datatype<A> type, ArrayLayout layout) {
        CollectiveSteps steps = new CollectiveSteps(Checks.oneGroup(ranks), "DistributedArray.of");
        steps.requireSame(() -> Checks.present(type, "datatype") + " " + Checks.present(layout, "layout"));
        LocalBlock<A> local = steps.get(() -> {
            if (layout.grid().size() > ranks.size()) {
                throw steps.error(
                        ErrorClass.DIMS, "a " + layout.grid() + " needs more than " + ranks.size() + " ranks");
            }
            CellType<A> cellType = CellType.of(type);
            // Rank 0 has the largest block. If that is too large, no rank should allocate its own first.
            LocalBlock.cellsOf(layout.blockOf(0).widened(layout::ghostWidth), cellType);
            return LocalBlock.allocate(cellType, layout.blockOf(ranks.rank()).widened(layout::ghostWidth));
        });
        return new DistributedArray<>(ranks, layout, local);
    }

    /** Returns the layout, which knows every rank's block and the owner of any cell. */
    public ArrayLayout layout() {
        return layout;
    }

    /** Returns this rank's memory, ghost cells included. It is always the same array, and empty if the block is. */
    public A data() {
        return local.data;
    }

    /** Returns the cells that this rank owns. */
    public Box block() {
        return block;
    }

    /** Returns the first index that this rank owns in a dimension. */
    public int start(int dimension) {
        return block.start(dimension);
    }

    /** Returns the index after the last that this rank owns in a dimension. */
    public int end(int dimension) {
        return block.end(dimension);
    }

    /** Returns the distance in {@link #data} between neighbors along a dimension. */
    public int stride(int dimension) {
        return local.stride(dimension);
    }

    /**
     * Returns where a cell of the block or a ghost cell lies in {@link #data}. Indices do not wrap around: the ghost
     * before cell 0 is -1. Arrays of equal layouts have the same offsets.
     */
    public int offset(int... index) {
        return local.offset(Checks.present(index, "index"));
    }

    /** Like {@link #offset(int...)}, in two dimensions. */
    public int offset(int i, int j) {
        local.requireDimensions(2);
        return local.distance(0, i) + local.distance(1, j);
    }

    /** Like {@link #offset(int...)}, in three dimensions. */
    public int offset(int i, int j, int k) {
        local.requireDimensions(3);
        return local.distance(0, i) + local.distance(1, j) + local.distance(2, k);
    }

    /** Visits the cells that this rank owns, in the order of their offsets. */
    public void forEachCell(CellVisitor visitor) {
        int last = layout.dimensions() - 1;
        int step = stride(last);
        int[] index = new int[last + 1];
        block.forEachRow(row -> {
            int offset = local.offset(row);
            System.arraycopy(row, 0, index, 0, last);
            for (int i = block.start(last); i < block.end(last); i++, offset += step) {
                index[last] = i;
                visitor.visit(offset, index);
            }
        });
    }

    /** Returns the cells that this rank owns as a buffer, for calls such as {@link Communicator#exactSum}. */
    public Buffer<A> asBuffer() {
        return local.view(block);
    }

    /** Returns the cells of the block whose stencil reaches no ghost cell. */
    public Box interior() {
        return block.widened(d -> -layout.ghostWidth(d));
    }

    /** Returns the rest of the block, as boxes that are not empty and do not overlap. */
    public List<Box> boundary() {
        Box interior = interior();
        List<Box> boxes = new ArrayList<>();
        Box rest = block;
        for (int d = 0; d < layout.dimensions() && !interior.isEmpty(); d++) {
            boxes.add(rest.withRange(d, block.start(d), interior.start(d)));
            boxes.add(rest.withRange(d, interior.end(d), block.end(d)));
            rest = rest.withRange(d, interior.start(d), interior.end(d));
        }
        return (interior.isEmpty() ? List.of(block) : boxes)
                .stream().filter(box -> !box.isEmpty()).toList();
    }

    /**
     * Fills the ghost cells from their owners. It is collective, but a rank waits only for its neighbors. Ghost cells
     * beyond an edge that is not periodic keep what the program has put there.
     */
    public void exchangeGhosts() {
        ghosts.start();
        ghosts.finish();
    }

    /**
     * Like {@link #exchangeGhosts()}, and runs some work while the cells travel. That may read the whole block and
     * write its {@link #interior}, but must not touch the ghost cells.
     */
    public void exchangeGhosts(Runnable meanwhile) {
        ghosts.start();
        try {
            Checks.present(meanwhile, "work").run();
        } finally {
            ghosts.finish();
        }
    }

    /** Copies all cells into an array of the same ranks, shape and type, with any layout. It is collective. */
    public void copyTo(DistributedArray<A> target) {
        copy("copyTo", target, IntStream.range(0, layout.dimensions()).toArray());
    }

    /** Like {@link #copyTo}, but dimension {@code d} of the target is dimension {@code axes[d]} of this array. */
    public void transposeTo(DistributedArray<A> target, int... axes) {
        copy("transposeTo", target, axes);
    }

    private void copy(String call, DistributedArray<A> target, int[] axes) {
        CollectiveSteps steps = new CollectiveSteps(ranks, call);
        steps.requireSame(() -> {
            checkTarget(steps, Checks.present(target, "target"), Checks.present(axes, "array of axes"));
            return target + " and the axes " + Arrays.toString(axes);
        });
        Redistribution.copy(ranks, side().transposed(axes), target.side());
    }

    private void checkTarget(CollectiveSteps steps, DistributedArray<A> target, int[] axes) {
        int[] ordered = IntStream.range(0, layout.dimensions()).toArray();
        if (!Arrays.equals(IntStream.of(axes).sorted().toArray(), ordered)) {
            throw steps.error(
                    ErrorClass.DIMS,
                    "the axes " + Arrays.toString(axes) + " are no order of " + Arrays.toString(ordered));
        }
        int[] shape = IntStream.of(axes).map(layout::extent).toArray();
        if (target.equals(this)) {
            throw steps.error(ErrorClass.BUFFER, "the target is this array itself");
        } else if (ranks.compare(target.ranks) != Similarity.CONGRUENT) {
            throw steps.error(ErrorClass.COMM, "the target belongs to other ranks, or to these in another order");
        } else if (!Arrays.equals(shape, target.layout.shape())) {
            throw steps.error(
                    ErrorClass.DIMS, "the target needs the shape " + Arrays.toString(shape) + ", but is " + target);
        } else if (!local.type.equals(target.local.type)) {
            throw steps.error(
                    ErrorClass.TYPE, "the target needs the type " + local.type.datatype() + ", but is " + target);
        }
    }

    /** Returns all cells at the root, with the last index varying fastest, and none elsewhere. It is collective. */
    public A gather(int root) {
        CollectiveSteps steps = new CollectiveSteps(ranks, "gather");
        steps.requireSame(() -> "the root " + Checks.root(ranks, root));
        LocalBlock<A> whole = steps.get(() -> LocalBlock.allocate(local.type, heldBy(ranks.rank(), root)));
        Redistribution.copy(ranks, side(), new Side(whole, rank -> heldBy(rank, root)));
        return whole.data;
    }

    /** The reverse of {@link #gather}. Other ranks than the root ignore {@code cells}. It is collective. */
    public void scatter(@Nullable A cells, int root) {
        CollectiveSteps steps = new CollectiveSteps(ranks, "scatter");
        steps.requireSame(() -> "the root " + Checks.root(ranks, root));
        LocalBlock<A> whole = steps.get(() -> {
            Box held = heldBy(ranks.rank(), root);
            A given = ranks.rank() == root ? Checks.present(cells, "root's array") : local.type.newArray(0);
            int needed = LocalBlock.cellsOf(held, local.type) * local.type.elements();
            if (Array.getLength(given) != needed) {
                throw steps.error(
                        ErrorClass.COUNT, this + " takes " + needed + " elements, not " + Array.getLength(given));
            }
            return LocalBlock.wrap(given, local.type, held);
        });
        Redistribution.copy(ranks, new Side(whole, rank -> heldBy(rank, root)), side());
    }

    private Box heldBy(int rank, int root) {
        return rank == root ? layout.whole() : Box.empty(layout.dimensions());
    }

    private Side side() {
        return new Side(local, layout::blockOf);
    }

    /**
     * Combines all cells with a commutative operator, and returns the same result on all ranks, as an array of one
     * cell. It is collective.
     */
    public A allreduce(Op<A> op) {
        CollectiveSteps steps = new CollectiveSteps(ranks, "allreduce");
        steps.requireSame(() -> {
            if (!Checks.present(op, "operator").isCommutative()) {
                throw steps.error(ErrorClass.OP, "the operator is not commutative");
            } else if (layout.whole().isEmpty()) {
                throw steps.error(ErrorClass.COUNT, this + " has no cell");
            }
            return op.operator().name();
        });
        CellType<A> type = local.type;
        A own = steps.get(() -> {
            Accumulator<A> cells = new Accumulator<>(type, op);
            block.forEachRow(row -> cells.add(local.data, local.offset(row), block.length(row.length - 1)));
            return cells.result();
        });
        // An operator has no identity that a rank without cells could give to an allreduce.
        Buffer<A> part = Buffer.of(own, 0, block.isEmpty() ? 0 : 1, type.datatype());
        A parts = ranks.allgatherVarying(part).data();
        Accumulator<A> all = new Accumulator<>(type, op);
        all.add(parts, 0, Array.getLength(parts) / type.elements());
        return all.result();
    }

    /** Frees the array's communicator on this rank, without waiting for the others. {@link #data} stays usable. */
    @Override
    public void close() {
        ghosts.close();
        ranks.close();
    }

    @Override
    public String toString() {
        return local.type.datatype() + " " + layout;
    }
}
