package io.tutti.internal.collectives.schedule;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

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

    /** Cuts this slot into chunks of {@code bytes}, the short one first. An empty slot is one empty chunk. */
    public List<Slot> chunks(long bytes) {
        List<Slot> chunks = new ArrayList<>();
        for (long end = Math.floorMod(length - 1, bytes) + 1; end < length; end += bytes) {
            chunks.add(range(Math.max(0, end - bytes), end));
        }
        chunks.add(range(Math.max(0, length - bytes), length));
        return chunks;
    }

    public boolean overlaps(Slot other) {
        return area == other.area
                && Math.max(offset, other.offset) < Math.min(offset + length, other.offset + other.length);
    }

    // Written out, as in Shape.

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Slot that && area == that.area && offset == that.offset && length == that.length;
    }

    @Override
    public int hashCode() {
        return Objects.hash(area, offset, length);
    }
}
