package io.tutti.internal.io;

/** One rank's read or write of its stream from {@code start} up to {@code end}. */
record Access(boolean isWrite, Tiling tiling, long start, long end, UserData data) {
    private static final long LONG_RUN_BYTES = 64 * 1024;

    /** Whether it has gaps between short runs, so that the ranks do better to pool their accesses. */
    boolean isFragmented() {
        return start < end
                && tiling.meanRunBytes() < LONG_RUN_BYTES
                && tiling.offsetOf(end - 1) - tiling.offsetOf(start) >= end - start;
    }

    /** Returns the position of its first byte at or after a file offset, or else its end. */
    long positionOf(long offset) {
        return Math.max(start, Math.min(end, tiling.positionOf(offset)));
    }

    Access within(long fileSize) {
        return new Access(isWrite, tiling, start, positionOf(fileSize), data);
    }
}
