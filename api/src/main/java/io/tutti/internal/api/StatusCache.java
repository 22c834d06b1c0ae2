package io.tutti.internal.api;

import io.tutti.Status;
import org.jspecify.annotations.Nullable;

/** Statuses that were handed out lately. They are immutable, so a receive that repeats one need not allocate. */
final class StatusCache {
    private static final int SLOTS = 256;

    private final @Nullable Status[] recent = new Status[SLOTS];

    Status of(int source, int tag, long bytes) {
        int slot = (source * 31 + tag * 7 + Long.hashCode(bytes * 0x9E3779B97F4A7C15L)) & (SLOTS - 1);
        Status status = recent[slot];
        if (status == null || status.source() != source || status.tag() != tag || status.bytes() != bytes) {
            status = Status.of(source, tag, bytes);
            recent[slot] = status;
        }
        return status;
    }
}
