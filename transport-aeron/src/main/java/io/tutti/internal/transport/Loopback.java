package io.tutti.internal.transport;

import org.agrona.BitUtil;
import org.agrona.BufferUtil;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.concurrent.ringbuffer.OneToOneRingBuffer;
import org.agrona.concurrent.ringbuffer.RingBufferDescriptor;

/** A rank's link to itself, so that the layers above need no special case: a ring in private memory. */
final class Loopback extends RingWriter {
    private static final int CAPACITY = 128 * 1024;

    private final RingReader reader;
    private boolean isInUse;

    Loopback(int rank, FrameHandler handler) {
        super(new OneToOneRingBuffer(new UnsafeBuffer(BufferUtil.allocateDirectAligned(
                CAPACITY + RingBufferDescriptor.TRAILER_LENGTH, BitUtil.CACHE_LINE_LENGTH))));
        reader = new RingReader(ring, rank, null, handler);
    }

    @Override
    void prepare(int length) {}

    @Override
    void onCommitted() {
        isInUse = true;
    }

    boolean isEmpty() {
        return !isInUse || ring.size() == 0;
    }

    int poll(int limit) {
        return isInUse ? reader.read(limit) : 0;
    }
}
