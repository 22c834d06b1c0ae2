package io.tutti.internal.transport;

import java.nio.file.Path;
import org.agrona.BitUtil;

/** A range of a mapped file that is used from its start on, and gets its pages just ahead of that use. */
final class Reservation {
    private static final int MIN_STEP = 8 * 1024;

    private final SharedMemory memory;
    private final Path file;
    private final long start;
    private final long length;
    private long covered;

    Reservation(SharedMemory memory, Path file, long start, long length) {
        this.memory = memory;
        this.file = file;
        this.start = start;
        this.length = length;
    }

    boolean isComplete() {
        return covered == length;
    }

    /** Makes the first {@code bytes} safe to touch, or the whole range if it is shorter. */
    void cover(long bytes) {
        if (bytes > covered && covered < length) {
            long end = Math.min(length, BitUtil.align(Math.max(bytes, 2 * covered), MIN_STEP));
            memory.reserve(file, start + covered, start + end);
            covered = end;
        }
    }
}
