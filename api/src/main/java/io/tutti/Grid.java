package io.tutti;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.Arguments;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The shape of a Cartesian topology. Ranks run through it with the last coordinate changing fastest. Immutable. */
public final class Grid {

    /**
     * The two ends of a shift. Beyond an edge, an end is {@link PointToPoint#PROC_NULL}.
     *
     * @param source whom to receive from
     * @param destination whom to send to
     */
    public record Shift(int source, int destination) {}

    private static final String USE_FLAGS = "these numbers are indices, and flags go in a boolean[]";

    private final int[] extents;
    private final BitSet periodic;
    private final int size;

    private Grid(int[] extents, BitSet periodic) {
        this.extents = extents;
        this.periodic = periodic;
        long product = product(IntStream.of(extents));
        if (IntStream.of(extents).anyMatch(extent -> extent < 1) || product > Integer.MAX_VALUE) {
            throw new MpiException(ErrorClass.DIMS, "no grid has the extents " + Arrays.toString(extents));
        }
        size = (int) product;
    }

    /** Returns a grid with so many ranks along each dimension, none of which is periodic. */
    public static Grid of(int... extents) {
        return new Grid(
                Arguments.present(extents, "array of extents", ErrorClass.DIMS).clone(), new BitSet());
    }

    /**
     * Returns a grid of {@code size} ranks that is as close to a cube as possible: {@code balanced(12, 0, 0)} is 4 x 3.
     *
     * @param extents for each dimension its extent, or 0 to have it chosen. The chosen ones do not increase.
     */
    public static Grid balanced(int size, int... extents) {
        int[] all =
                Arguments.present(extents, "array of extents", ErrorClass.DIMS).clone();
        int fixed = of(IntStream.of(all).filter(extent -> extent != 0).toArray()).size;
        int[] free = IntStream.range(0, all.length)
                .filter(dimension -> all[dimension] == 0)
                .toArray();
        if (size < 1 || size % fixed != 0 || (free.length == 0 && size != fixed)) {
            throw new MpiException(
                    ErrorClass.DIMS, "%d ranks do not fill a grid of %s".formatted(size, Arrays.toString(all)));
        }
        int rest = size / fixed;
        for (int i = 0; i < free.length; i++) {
            all[free[i]] = leastLargestFactor(rest, free.length - i);
            rest /= all[free[i]];
        }
        return of(all);
    }

    /** The smallest that the largest can be, among {@code count} factors of {@code product}. */
    private static int leastLargestFactor(int product, int count) {
        if (count == 1 || product == 1) {
            return product;
        }
        return IntStream.rangeClosed(1, (int) Math.sqrt(product))
                .filter(factor -> product % factor == 0)
                .flatMap(factor -> IntStream.of(factor, product / factor))
                .sorted()
                .filter(factor ->
                        Math.pow(factor, count) >= product && leastLargestFactor(product / factor, count - 1) <= factor)
                .findFirst()
                .orElseThrow();
    }

    /** Stops growing once it is past the range of an int. */
    private static long product(IntStream factors) {
        return factors.asLongStream()
                .reduce(1, (product, factor) -> Math.min(product * factor, Integer.MAX_VALUE + 1L));
    }

    /**
     * Returns this grid with these dimensions wrapping around as well.
     *
     * @param dimensions their indices, each at most once. C's flags go to {@link #periodicIn(boolean[])}.
     */
    public Grid periodicIn(int... dimensions) {
        BitSet changed = setOf(dimensions);
        warnIfFlags("periodicIn", dimensions);
        changed.or(periodic);
        return new Grid(extents, changed);
    }

    /** Like {@link #periodicIn(int...)}, with one flag for each dimension, as in {@code MPI_Cart_create}. */
    public Grid periodicIn(boolean[] flags) {
        return periodicIn(indicesOf(flags));
    }

    /** Returns the number of ranks. */
    public int size() {
        return size;
    }

    /** Returns the number of dimensions. */
    public int dimensions() {
        return extents.length;
    }

    /** Returns the number of ranks along a dimension. */
    public int extent(int dimension) {
        return extents[checked(dimension)];
    }

    /** Returns whether a dimension wraps around. */
    public boolean isPeriodic(int dimension) {
        return periodic.get(checked(dimension));
    }

    /** Returns where a rank is. */
    public int[] coordinatesOf(int rank) {
        int rest = Arguments.rank(rank, size, "rank", ErrorClass.RANK);
        int[] coordinates = new int[extents.length];
        for (int dimension = extents.length - 1; dimension >= 0; dimension--) {
            coordinates[dimension] = rest % extents[dimension];
            rest /= extents[dimension];
        }
        return coordinates;
    }

    /** Returns the rank at a place. Coordinates wrap around in periodic dimensions. */
    public int rankAt(int... coordinates) {
        boolean fits = Arguments.present(coordinates, "array of coordinates").length == extents.length;
        int rank = fits ? find(dimension -> coordinates[dimension]) : PointToPoint.PROC_NULL;
        if (rank == PointToPoint.PROC_NULL) {
            throw new MpiException(ErrorClass.ARG, Arrays.toString(coordinates) + " is not within a " + this);
        }
        return rank;
    }

    /** Returns the ranks that lie {@code distance} steps before and after a rank along a dimension. */
    public Shift shift(int rank, int dimension, int distance) {
        int[] origin = coordinatesOf(rank);
        checked(dimension);
        return new Shift(
                find(axis -> origin[axis] - (axis == dimension ? distance : 0L)),
                find(axis -> origin[axis] + (axis == dimension ? distance : 0L)));
    }

    private int find(IntToLongFunction coordinates) {
        int rank = 0;
        for (int dimension = 0; dimension < extents.length; dimension++) {
            long coordinate = coordinates.applyAsLong(dimension);
            int wrapped = Math.floorMod(coordinate, extents[dimension]);
            if (wrapped != coordinate && !periodic.get(dimension)) {
                return PointToPoint.PROC_NULL;
            }
            rank = rank * extents[dimension] + wrapped;
        }
        return rank;
    }

    /** The grid of some dimensions, in their old order. */
    Grid keep(int... dimensions) {
        int[] kept = setOf(dimensions).stream().toArray();
        return of(IntStream.of(kept).map(this::extent).toArray())
                .periodicIn(IntStream.range(0, kept.length)
                        .filter(i -> periodic.get(kept[i]))
                        .toArray());
    }

    /** The ranks that differ from {@code rank} in these dimensions only, in rising order. */
    int[] slice(int rank, int... dimensions) {
        int[] kept = setOf(dimensions).stream().toArray();
        int[] place = coordinatesOf(rank);
        Grid part = keep(kept);
        int[] ranks = new int[part.size];
        for (int member = 0; member < ranks.length; member++) {
            int[] within = part.coordinatesOf(member);
            for (int i = 0; i < kept.length; i++) {
                place[kept[i]] = within[i];
            }
            ranks[member] = rankAt(place);
        }
        return ranks;
    }

    private BitSet setOf(int[] dimensions) {
        BitSet set = new BitSet();
        for (int dimension : Arguments.present(dimensions, "array of dimensions", ErrorClass.DIMS)) {
            if (set.get(checked(dimension))) {
                throw new MpiException(
                        ErrorClass.DIMS,
                        "%s names dimension %d twice; %s".formatted(Arrays.toString(dimensions), dimension, USE_FLAGS));
            }
            set.set(dimension);
        }
        return set;
    }

    int[] indicesOf(boolean[] flags) {
        if (Arguments.present(flags, "array of flags", ErrorClass.DIMS).length != extents.length) {
            throw new MpiException(
                    ErrorClass.DIMS, "a %s needs %d flags, not %d".formatted(this, extents.length, flags.length));
        }
        return IntStream.range(0, flags.length).filter(i -> flags[i]).toArray();
    }

    /** Of the lists of 0s and 1s in falling order, only this one repeats no index and so is not refused. */
    static void warnIfFlags(String call, int[] dimensions) {
        if (Arrays.equals(dimensions, new int[] {1, 0})) {
            System.getLogger("io.tutti")
                    .log(System.Logger.Level.WARNING, call + "(1, 0) means both dimension 0 and 1; " + USE_FLAGS);
        }
    }

    private int checked(int dimension) {
        if (dimension < 0 || dimension >= extents.length) {
            throw new MpiException(ErrorClass.DIMS, "a %s has no dimension %d".formatted(this, dimension));
        }
        return dimension;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Grid grid && Arrays.equals(extents, grid.extents) && periodic.equals(grid.periodic);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(extents) + periodic.hashCode();
    }

    @Override
    public String toString() {
        return "grid of " + Arrays.toString(extents) + (periodic.isEmpty() ? "" : ", periodic in " + periodic);
    }
}
