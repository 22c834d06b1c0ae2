package io.tutti.internal.transport;

import org.agrona.BitUtil;
import org.agrona.BufferUtil;
import org.agrona.MutableDirectBuffer;
import org.agrona.concurrent.MessageHandler;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.concurrent.ringbuffer.OneToOneRingBuffer;
import org.agrona.concurrent.ringbuffer.RingBufferDescriptor;

/** A rank's link to itself, so that the layers above need no special case: a ring in private memory. */
final class Loopback extends RingLink implements MessageHandler {
    private static final int CAPACITY = 128 * 1024;

    private final int rank;
    private final FrameHandler handler;
    private boolean isInUse;

    Loopback(int rank, FrameHandler handler) {
        super(
                new OneToOneRingBuffer(new UnsafeBuffer(BufferUtil.allocateDirectAligned(
                        CAPACITY + RingBufferDescriptor.TRAILER_LENGTH, BitUtil.CACHE_LINE_LENGTH))),
                null,
                rank);
        this.rank = rank;
        this.handler = handler;
    }

    @Override
    public long claim(int length) {
        isInUse = true;
        return super.claim(length);
    }

    boolean isEmpty() {
        return !isInUse || ring.size() == 0;
    }

    int poll(int limit) {
        return isInUse ? ring.read(this, limit) : 0;
    }

    @Override
    public void onMessage(int type, MutableDirectBuffer buffer, int index, int paddedLength) {
        handler.onFrame(rank, buffer.addressOffset() + index, frameLength(type));
    }
}
