package io.tutti.internal.transport;

import java.nio.ByteBuffer;
import java.util.Objects;
import org.agrona.BufferUtil;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;

/** Holds a frame while it is written, if its link has to cut it into fragments. */
final class StagedFrame {
    private @Nullable ByteBuffer memory;
    private long next;
    private int remaining;

    long claim(int length) {
        if (memory == null) {
            memory = ByteBuffer.allocateDirect(Link.MAX_FRAME_LENGTH);
        }
        remaining = Objects.checkIndex(length, Link.MAX_FRAME_LENGTH + 1);
        next = BufferUtil.address(memory);
        return next;
    }

    /** The bytes that have yet to be moved. */
    int remaining() {
        return remaining;
    }

    /** Moves the next fragment into the room that was claimed for it. */
    void moveTo(long fragment, int length) {
        if (fragment == Link.FULL) {
            throw new LinkException("a link has refused the rest of a frame");
        }
        UnsafeApi.copyMemory(next, fragment, length);
        next += length;
        remaining -= length;
    }
}
