package io.tutti.internal.data;

/**
 * The bounds of a type. Marked ones, which resizing or a marker set, override the natural ones in every type built on
 * it. An absent low bound is {@code Long.MAX_VALUE} and an absent high one {@code Long.MIN_VALUE}, so that they vanish
 * in a union.
 */
record Bounds(long low, long high, long markedLow, long markedHigh, int alignment) {
    static final long NO_LOW = Long.MAX_VALUE;
    static final long NO_HIGH = Long.MIN_VALUE;
    static final Bounds NONE = new Bounds(NO_LOW, NO_HIGH, NO_LOW, NO_HIGH, 1);

    static Bounds natural(long extent, int alignment) {
        return new Bounds(0, extent, NO_LOW, NO_HIGH, alignment);
    }

    long lower() {
        return markedLow != NO_LOW ? markedLow : low != NO_LOW ? low : 0;
    }

    long upper() {
        return markedHigh != NO_HIGH ? markedHigh : high != NO_HIGH ? high : 0;
    }

    long extent() {
        return Math.subtractExact(upper(), lower());
    }

    Bounds resized(long lower, long extent) {
        long upper = Math.addExact(lower, extent);
        return new Bounds(lower, upper, present(lower), present(upper), alignment);
    }

    Bounds shift(long by) {
        return new Bounds(shift(low, by), shift(high, by), shift(markedLow, by), shift(markedHigh, by), alignment);
    }

    private static long shift(long bound, long by) {
        return bound == NO_LOW || bound == NO_HIGH ? bound : present(Math.addExact(bound, by));
    }

    private static long present(long bound) {
        if (bound == NO_LOW || bound == NO_HIGH) {
            throw new ArithmeticException("long overflow");
        }
        return bound;
    }

    Bounds union(Bounds other) {
        return new Bounds(
                Math.min(low, other.low),
                Math.max(high, other.high),
                Math.min(markedLow, other.markedLow),
                Math.max(markedHigh, other.markedHigh),
                Math.max(alignment, other.alignment));
    }

    Bounds repeat(long count, long stride) {
        return count == 0 ? NONE : union(shift(Math.multiplyExact(count - 1, stride)));
    }

    /** Rounds the extent up to the alignment, unless the upper bound is marked. */
    Bounds padded() {
        int padding = markedHigh == NO_HIGH ? Math.floorMod(-extent(), alignment) : 0;
        return new Bounds(low, shift(high, padding), markedLow, markedHigh, alignment);
    }
}
