package io.tutti.array;

import io.tutti.Grid;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.patterns.Checks;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The shape of an array, how it is cut into blocks, and their ghost cells. Along each dimension the blocks differ by at
 * most one cell, and the larger come first. The array is periodic where its grid is. Immutable.
 */
public final class ArrayLayout {
    private static final int MAX_DIMENSIONS = 32;

    private final Grid grid;
    private final int[] shape;
    private final Stencil stencil;
    private final int[] widths;

    private ArrayLayout(Grid grid, int[] shape, Stencil stencil, int[] widths) {
        this.grid = grid;
        this.shape = shape;
        this.stencil = stencil;
        this.widths = widths;
    }

    /**
     * Returns a layout without ghost cells.
     *
     * @param grid has as many dimensions as the array, from 1 to 32. Ranks beyond it own nothing.
     * @param shape the number of cells along each dimension
     */
    public static ArrayLayout of(Grid grid, int... shape) {
        int[] own = Checks.present(shape, "shape").clone();
        if (own.length < 1 || own.length > MAX_DIMENSIONS) {
            throw new MpiException(
                    ErrorClass.DIMS, "an array has 1 to " + MAX_DIMENSIONS + " dimensions, not " + own.length);
        } else if (IntStream.of(own).anyMatch(extent -> extent < 0)) {
            throw new MpiException(ErrorClass.DIMS, "no array has the shape " + Arrays.toString(own));
        } else if (Checks.present(grid, "grid").dimensions() != own.length) {
            throw new MpiException(
                    ErrorClass.DIMS,
                    "the shape %s needs a grid of %d dimensions, not a %s"
                            .formatted(Arrays.toString(own), own.length, grid));
        }
        return new ArrayLayout(grid, own, Stencil.STAR, new int[own.length]);
    }

    /**
     * Returns this layout with ghost cells on both sides of each block. They may be wider than the blocks.
     *
     * @param widths one for all dimensions, or one for each
     */
    public ArrayLayout withGhosts(Stencil stencil, int... widths) {
        int given = Checks.present(widths, "array of widths").length;
        if (given != 1 && given != shape.length) {
            throw new MpiException(
                    ErrorClass.DIMS,
                    "give one width or one for each of %d dimensions, not %d".formatted(shape.length, given));
        }
        int[] each = new int[shape.length];
        Arrays.setAll(each, d -> widths[d % given]);
        for (int d = 0; d < each.length; d++) {
            if (each[d] < 0 || shape[d] + 2L * each[d] > Integer.MAX_VALUE) {
                throw new MpiException(
                        ErrorClass.DIMS, "%d cells cannot have ghosts of width %d".formatted(shape[d], each[d]));
            }
        }
        return new ArrayLayout(grid, shape, Checks.present(stencil, "stencil"), each);
    }

    /** Returns the grid of ranks. */
    public Grid grid() {
        return grid;
    }

    /** Returns the number of cells along each dimension, in a new array. */
    public int[] shape() {
        return shape.clone();
    }

    /** Returns which ghost cells an exchange fills. */
    public Stencil stencil() {
        return stencil;
    }

    /** Returns the number of ghost cells on each side of a block, along a dimension. */
    public int ghostWidth(int dimension) {
        return widths[Box.checked(dimension, widths.length)];
    }

    /** Returns the cells that a rank owns. */
    public Box blockOf(int rank) {
        if (rank >= grid.size()) {
            return Box.empty(shape.length);
        }
        int[] place = grid.coordinatesOf(rank);
        return new Box(shape.length, d -> startOf(d, place[d]), d -> startOf(d, place[d] + 1));
    }

    /** Returns the rank that owns a cell. Indices wrap around in periodic dimensions. */
    public int ownerOf(int... index) {
        boolean isWithin = Checks.present(index, "index").length == shape.length;
        int[] place = new int[shape.length];
        for (int d = 0; isWithin && d < shape.length; d++) {
            isWithin = hasIndex(d, index[d]);
            place[d] = isWithin ? coordinateOf(d, Math.floorMod(index[d], shape[d])) : 0;
        }
        if (!isWithin) {
            throw new MpiException(
                    ErrorClass.ARG, Arrays.toString(index) + " is not within the shape " + Arrays.toString(shape));
        }
        return grid.rankAt(place);
    }

    int dimensions() {
        return shape.length;
    }

    int extent(int dimension) {
        return shape[dimension];
    }

    Box whole() {
        return new Box(shape.length, d -> 0, d -> shape[d]);
    }

    boolean hasIndex(int dimension, int index) {
        return grid.isPeriodic(dimension) ? shape[dimension] > 0 : index >= 0 && index < shape[dimension];
    }

    /** The first index of the blocks at a coordinate of the grid. */
    int startOf(int dimension, int coordinate) {
        int blocks = grid.extent(dimension);
        return coordinate * (shape[dimension] / blocks) + Math.min(coordinate, shape[dimension] % blocks);
    }

    int coordinateOf(int dimension, int index) {
        int shorter = shape[dimension] / grid.extent(dimension);
        int longerBlocks = shape[dimension] % grid.extent(dimension);
        return index < startOf(dimension, longerBlocks) ? index / (shorter + 1) : (index - longerBlocks) / shorter;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ArrayLayout layout
                && grid.equals(layout.grid)
                && Arrays.equals(shape, layout.shape)
                && stencil == layout.stencil
                && Arrays.equals(widths, layout.widths);
    }

    @Override
    public int hashCode() {
        return Objects.hash(grid, Arrays.hashCode(shape), stencil, Arrays.hashCode(widths));
    }

    @Override
    public String toString() {
        boolean hasGhosts = IntStream.of(widths).anyMatch(width -> width > 0);
        return Arrays.toString(shape) + " on a " + grid
                + (hasGhosts ? ", with " + stencil + " ghosts of " + Arrays.toString(widths) : "");
    }
}
