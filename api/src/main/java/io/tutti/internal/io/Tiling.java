package io.tutti.internal.io;

import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.data.TypeMap;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * Which bytes of a file a rank sees: a filetype, repeated without end from a displacement. The bytes seen, in order,
 * are the rank's <em>stream</em>. This class maps between positions in the stream and offsets in the file.
 */
final class Tiling {
    /** Leaves room to add a buffer's length to any offset. */
    static final long MAX_OFFSET = 1L << 62;

    private static final int MAX_SEGMENTS = 1 << 24;
    private static final long LONG_TILE_BYTES = 1L << 40;

    @FunctionalInterface
    interface Visitor {
        /** Visits {@code count} runs of {@code length} bytes, {@code stride} apart. */
        void runs(long offset, long length, long count, long stride);
    }

    /** Equal runs at equal distances, whose first byte is at {@code position} of the tile's stream. */
    private record Segment(long position, long offset, long length, long count, long stride) {
        long lastOffset() {
            return offset + (count - 1) * stride;
        }
    }

    private final long displacement;
    private final List<Segment> segments = new ArrayList<>();
    private long extent;
    private long size;
    private long runs;
    private boolean overlaps;

    Tiling(long displacement, Datatype<?> filetype) {
        if (displacement < 0 || displacement > MAX_OFFSET) {
            throw new MpiException(ErrorClass.ARG, "a view cannot have a displacement of " + displacement);
        }
        this.displacement = displacement;
        extent = filetype.extent();
        if (filetype.size() == 0) {
            return;
        }
        if (filetype.trueLowerBound() < 0 || extent <= 0) {
            throw new MpiException(
                    ErrorClass.TYPE,
                    "a filetype needs offsets from 0 up and a positive extent, but %s starts at %d and has extent %d"
                            .formatted(filetype, filetype.trueLowerBound(), extent));
        }
        flatten(filetype);
        overlaps |= filetype.trueExtent() > extent;
        if (segments.size() == 1 && !overlaps) {
            joinTiles(segments.get(0));
        }
    }

    private void flatten(Datatype<?> type) {
        Datatype.Contents contents = type.contents();
        Datatype.Combiner combiner = contents.combiner();
        if (combiner == Datatype.Combiner.RESIZED || combiner == Datatype.Combiner.DUP) {
            flatten(contents.types().get(0));
            return;
        }
        // A plain vector may have billions of blocks, and needs no walk.
        if (combiner == Datatype.Combiner.VECTOR && isGapless(contents.types().get(0))) {
            long item = contents.types().get(0).size();
            List<Long> shape = contents.integers();
            if (shape.get(0) > 1 && shape.get(2) > shape.get(1)) {
                append(type.trueLowerBound(), shape.get(1) * item, shape.get(0), shape.get(2) * item);
                return;
            }
        }
        long[] run = {0, 0};
        TypeMap.of(type).walk(0, type.size(), (offset, length, element) -> {
            if (offset != run[0] + run[1]) {
                add(run[0], run[1]);
                run[0] = offset;
                run[1] = 0;
            }
            run[1] += length;
        });
        add(run[0], run[1]);
    }

    private static boolean isGapless(Datatype<?> type) {
        return type.contents().combiner() == Datatype.Combiner.NAMED && type.size() == type.extent();
    }

    private void add(long offset, long length) {
        if (length == 0) {
            return;
        }
        if (!segments.isEmpty()) {
            Segment last = segments.get(segments.size() - 1);
            long step = offset - last.lastOffset();
            if (step < 0) {
                throw new MpiException(
                        ErrorClass.TYPE,
                        "a filetype's offsets cannot decrease, but %d follows %d".formatted(offset, last.lastOffset()));
            }
            overlaps |= step < last.length;
            if (length == last.length && step > length && (last.count == 1 || step == last.stride)) {
                segments.set(
                        segments.size() - 1, new Segment(last.position, last.offset, length, last.count + 1, step));
                size += length;
                runs++;
                return;
            }
        }
        append(offset, length, 1, length);
    }

    private void append(long offset, long length, long count, long stride) {
        if (segments.size() == MAX_SEGMENTS) {
            throw new MpiException(ErrorClass.TYPE, "a filetype has at most " + MAX_SEGMENTS + " irregular blocks");
        }
        segments.add(new Segment(size, offset, length, count, stride));
        size += length * count;
        runs += count;
    }

    /** If each tile continues the pattern of the last, makes one long tile of many, so that few borders are crossed. */
    private void joinTiles(Segment only) {
        long stride = only.count == 1 ? extent : only.stride;
        if (stride * only.count == extent) {
            long tiles = Math.max(1, LONG_TILE_BYTES / extent);
            extent *= tiles;
            size *= tiles;
            boolean isSolid = stride == only.length;
            runs = isSolid ? 1 : runs * tiles;
            segments.set(0, new Segment(0, only.offset, size / runs, runs, isSolid ? size : stride));
        }
    }

    /** Whether some byte of the file is seen twice, which is allowed only for reading. */
    boolean overlaps() {
        return overlaps;
    }

    long meanRunBytes() {
        return runs == 0 ? 0 : size / runs;
    }

    /** Returns the file offset of a byte of the stream. */
    long offsetOf(long position) {
        if (size == 0) {
            return displacement;
        }
        Segment segment = segments.get(lastAtMost(Segment::position, position % size));
        long within = position % size - segment.position;
        long inTile = segment.offset + within / segment.length * segment.stride + within % segment.length;
        long room = MAX_OFFSET - displacement - inTile;
        if (room < 0 || position / size > room / extent) {
            throw new MpiException(ErrorClass.ARG, "byte " + position + " of the view lies beyond the largest file");
        }
        return displacement + position / size * extent + inTile;
    }

    /** Returns how many bytes of the stream lie before a file offset. */
    long positionOf(long offset) {
        if (size == 0 || offset - displacement <= segments.get(0).offset) {
            return 0;
        }
        long tile = (offset - displacement - segments.get(0).offset) / extent;
        long inTile = offset - displacement - tile * extent;
        Segment segment = segments.get(lastAtMost(Segment::offset, inTile));
        long run = Math.min((inTile - segment.offset) / segment.stride, segment.count - 1);
        long inRun = Math.min(segment.length, inTile - segment.offset - run * segment.stride);
        return tile * size + segment.position + run * segment.length + inRun;
    }

    /** Visits the runs that hold the stream from one position up to another. */
    void visit(long from, long to, Visitor visitor) {
        if (from >= to) {
            return;
        }
        int index = lastAtMost(Segment::position, from % size);
        long tile = from / size;
        for (long at = from; at < to; ) {
            Segment segment = segments.get(index);
            long within = at - tile * size - segment.position;
            long run = within / segment.length;
            long inRun = within % segment.length;
            long length = Math.min(segment.length - inRun, to - at);
            long count = length < segment.length ? 1 : Math.min(segment.count - run, (to - at) / length);
            long offset = displacement + tile * extent + segment.offset + run * segment.stride + inRun;
            visitor.runs(offset, length, count, count == 1 ? length : segment.stride);
            at += length * count;
            if (run + count == segment.count && ++index == segments.size()) {
                index = 0;
                tile++;
            }
        }
    }

    private int lastAtMost(ToLongFunction<Segment> key, long bound) {
        int low = 0;
        for (int high = segments.size() - 1; low < high; ) {
            int middle = (low + high + 1) >>> 1;
            if (key.applyAsLong(segments.get(middle)) <= bound) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }
}
