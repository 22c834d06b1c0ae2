package io.tutti.internal.io;

import java.nio.ByteBuffer;
import java.util.BitSet;

/** Moves a rank's data between its stream and the file in few, large system calls. */
final class DataSieving {
    /** A system call costs about as much as copying this many bytes. */
    private static final int CALL_BYTES = 4096;

    private final Storage storage;
    private final Scratch scratch;
    private final Hints hints;

    /** With {@link Hints#sievesWrites}, whoever writes must hold the file's lock. */
    DataSieving(Storage storage, Scratch scratch, Hints hints) {
        this.storage = storage;
        this.scratch = scratch;
        this.hints = hints;
    }

    void write(Access access) {
        Tiling tiling = access.tiling();
        for (long at = access.start(), end; at < access.end(); at = end) {
            long origin = tiling.offsetOf(at);
            end = Math.min(access.end(), tiling.positionOf(origin + hints.bufferBytes()));
            long span = tiling.offsetOf(end - 1) + 1 - origin;
            ByteBuffer data = scratch.own.take(end - at);
            access.data().pack(data);
            if (span == end - at) {
                storage.write(data, origin);
            } else {
                ByteBuffer image = scratch.image.take(span);
                scratch.marks.clear(image.limit());
                scratch.runs.set(tiling, at, end, origin).scatter(data, image, scratch.marks);
                writeMarked(image, origin);
            }
        }
    }

    /** Writes the marked bytes of an image. The gaps between them may be another writer's, and stay as they are. */
    void writeMarked(ByteBuffer image, long origin) {
        BitSet marks = scratch.marks.toBitSet();
        int first = Math.max(0, marks.nextSetBit(0));
        // One lock for all runs, since each lock is a round trip to the file server.
        storage.whileLocked(origin + first, marks.length() - first, () -> {
            if (hints.sievesWrites() && hasGaps(marks)) {
                writeWithGapsFilled(image, origin, marks);
            } else {
                writeEachRun(image, origin, marks);
            }
        });
    }

    private void writeEachRun(ByteBuffer image, long origin, BitSet marks) {
        for (int from = marks.nextSetBit(0), to; from >= 0; from = marks.nextSetBit(to)) {
            to = marks.nextClearBit(from);
            storage.write(image.slice(from, to - from), origin + from);
        }
    }

    /** Reads what the file holds in the gaps, so that one system call can write all the runs. */
    private void writeWithGapsFilled(ByteBuffer image, long origin, BitSet marks) {
        int first = marks.nextSetBit(0);
        ByteBuffer merged = scratch.other.take(marks.length() - first);
        storage.readPadded(merged, origin + first);
        for (int from = first, to; from >= 0; from = marks.nextSetBit(to)) {
            to = marks.nextClearBit(from);
            merged.put(from - first, image, from, to - from);
        }
        storage.write(merged.flip(), origin + first);
    }

    private static boolean hasGaps(BitSet marks) {
        return !marks.isEmpty() && marks.nextClearBit(marks.nextSetBit(0)) < marks.length();
    }

    /** Reads until the access or the file ends. */
    void read(Access access) {
        Tiling tiling = access.tiling();
        for (long at = access.start(); at < access.end(); ) {
            long origin = tiling.offsetOf(at);
            long limit = tiling.overlaps() ? at + hints.bufferBytes() : tiling.positionOf(origin + hints.bufferBytes());
            long end = Math.min(access.end(), limit);
            long span = tiling.offsetOf(end - 1) + 1 - origin;
            long runs = (end - at) / tiling.meanRunBytes();
            ByteBuffer data = scratch.own.take(end - at);
            long gapBytes = span - (end - at);
            if (tiling.overlaps() || gapBytes == 0 || gapBytes > runs * CALL_BYTES) {
                readEachRun(tiling, at, end, data);
            } else {
                ByteBuffer image = scratch.image.take(span);
                long reached = tiling.positionOf(origin + storage.read(image, origin));
                scratch.runs.set(tiling, at, reached, origin).gather(image, data);
                data.limit((int) (reached - at));
            }
            access.data().unpack(data);
            at = data.limit() < end - at ? access.end() : end;
        }
    }

    /** Leaves the limit of {@code data} at the first byte that the file does not have. */
    private void readEachRun(Tiling tiling, long from, long to, ByteBuffer data) {
        tiling.visit(from, to, (offset, length, count, stride) -> {
            for (long run = 0; run < count && data.hasRemaining(); run++) {
                int bytes = storage.read(data.slice(data.position(), (int) length), offset + run * stride);
                data.position(data.position() + bytes);
                if (bytes < length) {
                    data.limit(data.position());
                }
            }
        });
        data.flip();
    }
}
