package io.tutti.internal.collectives.schedule;

import java.util.Objects;

/** A range of bytes. An empty slot may name an area that the call does not have. */
public record Slot(Area area, long offset, long length) {
    public static final Slot EMPTY = new Slot(Area.SCRATCH, 0, 0);

    /** The bytes {@code from} (inclusive) {@code to} (exclusive), counted from the start of this slot. */
    public Slot range(long from, long to) {
        Objects.checkFromToIndex(from, to, length);
        return new Slot(area, offset + from, to - from);
    }

    public Slot first(long bytes) {
        return range(0, bytes);
    }

    public boolean overlaps(Slot other) {
        return area == other.area
                && Math.max(offset, other.offset) < Math.min(offset + length, other.offset + other.length);
    }
}
