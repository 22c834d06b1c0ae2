package io.tutti.internal.transport;

import java.util.Objects;
import org.agrona.MutableDirectBuffer;
import org.agrona.concurrent.MessageHandler;
import org.agrona.concurrent.ringbuffer.OneToOneRingBuffer;
import org.jspecify.annotations.Nullable;

/** The reading end of a ring: it turns the records of a {@link RingWriter} back into frames. */
final class RingReader implements MessageHandler {
    final OneToOneRingBuffer ring;
    private final int writer;
    private final @Nullable RingFile writersFile;
    private final FrameHandler handler;
    private final Reassembly reassembly = new Reassembly();

    /** @param writersFile where the writer's broadcast buffer is, if it has one */
    RingReader(OneToOneRingBuffer ring, int writer, @Nullable RingFile writersFile, FrameHandler handler) {
        this.ring = ring;
        this.writer = writer;
        this.writersFile = writersFile;
        this.handler = handler;
    }

    int read(int limit) {
        return ring.read(this, limit);
    }

    @Override
    public void onMessage(int type, MutableDirectBuffer buffer, int index, int paddedLength) {
        buffer.boundsCheck(index, paddedLength);
        long address = buffer.addressOffset() + index;
        if (type == RingWriter.BROADCAST_POINTER) {
            BroadcastBuffer.read(Objects.requireNonNull(writersFile), address, writer, handler);
            return;
        }
        int length = Objects.checkIndex(RingWriter.lengthOf(type), paddedLength + 1);
        reassembly.add(writer, address, length, (type & RingWriter.CONTINUES) != 0, handler);
    }
}
