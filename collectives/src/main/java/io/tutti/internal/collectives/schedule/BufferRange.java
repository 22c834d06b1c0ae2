package io.tutti.internal.collectives.schedule;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A range of bytes. An empty slot may name an area that the call does not have. */
public record BufferRange(BufferArea area, long offset, long length) {
    public static final BufferRange EMPTY = new BufferRange(BufferArea.SCRATCH, 0, 0);

    /** The bytes {@code from} (inclusive) {@code to} (exclusive), counted from the start of this slot. */
    public BufferRange range(long from, long to) {
        Objects.checkFromToIndex(from, to, length);
        return new BufferRange(area, offset + from, to - from);
    }

    public BufferRange first(long bytes) {
        return range(0, bytes);
    }

    /** Cuts this slot into chunks of {@code bytes}, the short one first. An empty slot is one empty chunk. */
    public List<BufferRange> chunks(long bytes) {
        List<BufferRange> chunks = new ArrayList<>();
        for (long end = Math.floorMod(length - 1, bytes) + 1; end < length; end += bytes) {
            chunks.add(range(Math.max(0, end - bytes), end));
        }
        chunks.add(range(Math.max(0, length - bytes), length));
        return chunks;
    }

    public boolean overlaps(BufferRange other) {
        return area == other.area
                && Math.max(offset, other.offset) < Math.min(offset + length, other.offset + other.length);
    }

    // Written out, as in Shape.

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof BufferRange that && area == that.area && offset == that.offset && length == that.length;
    }

    @Override
    public int hashCode() {
        return Objects.hash(area, offset, length);
    }
}
