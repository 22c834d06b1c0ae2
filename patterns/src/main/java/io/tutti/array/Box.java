package io.tutti.array;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A range of global indices in each dimension. In an empty box all of them are empty. Immutable. */
public final class Box {
    private final int[] starts;
    private final int[] ends;

    Box(int dimensions, IntUnaryOperator start, IntUnaryOperator end) {
        boolean isEmpty = IntStream.range(0, dimensions).anyMatch(d -> end.applyAsInt(d) <= start.applyAsInt(d));
        starts = new int[dimensions];
        ends = new int[dimensions];
        if (!isEmpty) {
            Arrays.setAll(starts, start);
            Arrays.setAll(ends, end);
        }
    }

    static Box empty(int dimensions) {
        return new Box(dimensions, d -> 0, d -> 0);
    }

    /** Returns the number of dimensions. */
    public int dimensions() {
        return starts.length;
    }

    /** Returns the first index in a dimension. */
    public int start(int dimension) {
        return starts[checked(dimension, starts.length)];
    }

    /** Returns the index after the last in a dimension. */
    public int end(int dimension) {
        return ends[checked(dimension, ends.length)];
    }

    /** Returns the number of indices in a dimension. */
    public int length(int dimension) {
        return end(dimension) - start(dimension);
    }

    /** Returns whether it has no cell. */
    public boolean isEmpty() {
        return starts[0] == ends[0];
    }

    static int checked(int dimension, int dimensions) {
        if (dimension < 0 || dimension >= dimensions) {
            throw new MpiException(
                    ErrorClass.DIMS, "there is no dimension " + dimension + ", only 0 to " + (dimensions - 1));
        }
        return dimension;
    }

    Box intersection(Box other) {
        return new Box(dimensions(), d -> Math.max(starts[d], other.starts[d]), d -> Math.min(ends[d], other.ends[d]));
    }

    /** Returns it with so many more cells on both sides, or fewer. An empty box stays empty. */
    Box widened(IntUnaryOperator width) {
        return isEmpty()
                ? this
                : new Box(dimensions(), d -> starts[d] - width.applyAsInt(d), d -> ends[d] + width.applyAsInt(d));
    }

    Box withRange(int dimension, int start, int end) {
        return new Box(dimensions(), d -> d == dimension ? start : starts[d], d -> d == dimension ? end : ends[d]);
    }

    /** Dimension {@code d} of the result is dimension {@code axes[d]} of this. */
    Box transposed(int[] axes) {
        return new Box(dimensions(), d -> starts[axes[d]], d -> ends[axes[d]]);
    }

    /** Gives the index of the first cell of each run along the last dimension, in one array that it reuses. */
    void forEachRow(Consumer<int[]> action) {
        int[] index = starts.clone();
        for (boolean hasMore = !isEmpty(); hasMore; ) {
            action.accept(index);
            int d = index.length - 2;
            while (d >= 0 && ++index[d] == ends[d]) {
                index[d] = starts[d];
                d--;
            }
            hasMore = d >= 0;
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Box box && Arrays.equals(starts, box.starts) && Arrays.equals(ends, box.ends);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(starts) + Arrays.hashCode(ends);
    }

    @Override
    public String toString() {
        return IntStream.range(0, starts.length)
                .mapToObj(d -> "[" + starts[d] + ", " + ends[d] + ")")
                .collect(Collectors.joining(" x "));
    }
}
