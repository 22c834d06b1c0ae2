package io.tutti.internal.transport;

import java.nio.ByteBuffer;
import java.util.Objects;
import org.agrona.BufferUtil;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;

/** Puts together the fragments that one peer's {@link StagedFrame} has been cut into. */
final class Reassembly {
    private @Nullable ByteBuffer memory;
    private int filled;

    /** Takes a whole frame or a fragment, and hands over the frame that it completes. */
    void add(int peer, long address, int length, boolean continues, FrameHandler handler) {
        if (!continues && filled == 0) {
            handler.onFrame(peer, address, length);
            return;
        }
        if (memory == null) {
            memory = ByteBuffer.allocateDirect(Link.MAX_FRAME_LENGTH);
        }
        Objects.checkFromIndexSize(filled, length, Link.MAX_FRAME_LENGTH);
        UnsafeApi.copyMemory(address, BufferUtil.address(memory) + filled, length);
        int total = filled + length;
        filled = continues ? total : 0;
        if (!continues) {
            handler.onFrame(peer, BufferUtil.address(memory), total);
        }
    }
}
