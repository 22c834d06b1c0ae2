package io.tutti.internal.runtime.diagnosis;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The message of the {@link CloseGuard}, which visits each rank that its origin waits for, directly or not. */
final class DeadlockProbe {
    /** The origin's close throws if it gives up. */
    static final int ORIGIN_FAILS = 1;
    /** Some rank waits for the origin. */
    static final int IS_CYCLE = 2;
    /** Some rank has a thread or a stream that is idle now, but may act by itself. */
    static final int MAY_WAKE = 4;
    /** Some rank's frames may not have arrived. */
    static final int IN_TRANSIT = 8;

    final long origin;

    /** By the origin's clock. */
    final long startNs;

    final RankSet awaited = new RankSet();
    final RankSet visited = new RankSet();

    /** A sum over the visited ranks, which changes if any of them does anything. */
    long activity;

    private int flags;

    DeadlockProbe(long origin, long startNs) {
        this.origin = origin;
        this.startNs = startNs;
    }

    boolean has(int flag) {
        return (flags & flag) != 0;
    }

    void setIf(boolean condition, int flag) {
        flags |= condition ? flag : 0;
    }

    byte[] encode() {
        ByteBuffer bytes =
                ByteBuffer.allocate(3 * Long.BYTES + Integer.BYTES + awaited.encodedLength() + visited.encodedLength());
        bytes.putLong(origin).putLong(startNs).putLong(activity).putInt(flags);
        awaited.writeTo(bytes);
        visited.writeTo(bytes);
        return bytes.array();
    }

    /** Returns null if the bytes are malformed. */
    static @Nullable DeadlockProbe decode(byte[] encoded) {
        try {
            ByteBuffer bytes = ByteBuffer.wrap(encoded);
            DeadlockProbe probe = new DeadlockProbe(bytes.getLong(), bytes.getLong());
            probe.activity = bytes.getLong();
            probe.flags = bytes.getInt();
            probe.awaited.readFrom(bytes);
            probe.visited.readFrom(bytes);
            return bytes.hasRemaining() ? null : probe;
        } catch (BufferUnderflowException e) {
            return null;
        }
    }
}
