package io.tutti.internal.transport;

import org.agrona.BitUtil;
import org.agrona.concurrent.ringbuffer.OneToOneRingBuffer;
import org.agrona.concurrent.ringbuffer.RecordDescriptor;
import org.jspecify.annotations.Nullable;

/**
 * The writing end of a ring.
 *
 * <p>Records are padded to whole cache lines, so that a short frame crosses between cores as one line and never shares
 * it with the next. The record's type then has to carry the true length: see {@link #typeOf}.
 */
sealed class RingLink implements Link permits Loopback {
    /** The type of a record that points to a frame on the sender's {@link BroadcastBuffer}: a cell, then a length. */
    static final int BROADCAST_POINTER = Integer.MAX_VALUE;

    /** Short enough that the reader copies one frame out while the writer copies the next in. */
    private static final int BULK_RECORD_LENGTH = 16 * 1024;

    final OneToOneRingBuffer ring;
    private final long address;
    private final @Nullable Doorbells doorbells;
    private final int reader;
    private int claimed;

    /** There are no doorbells for a ring that the writer reads itself. */
    RingLink(OneToOneRingBuffer ring, @Nullable Doorbells doorbells, int reader) {
        this.ring = ring;
        this.doorbells = doorbells;
        this.reader = reader;
        address = ring.buffer().addressOffset();
    }

    private static int typeOf(int frameLength) {
        return frameLength + 1;
    }

    static int frameLength(int type) {
        return type - 1;
    }

    @Override
    public int maxFrameLength() {
        return ring.maxMsgLength() - RecordDescriptor.HEADER_LENGTH;
    }

    @Override
    public int bulkFrameLength() {
        return Math.min(maxFrameLength(), BULK_RECORD_LENGTH - RecordDescriptor.HEADER_LENGTH);
    }

    @Override
    public long claim(int length) {
        return claim(typeOf(length), length);
    }

    long claim(int type, int length) {
        int recordLength = BitUtil.align(RecordDescriptor.HEADER_LENGTH + length, BitUtil.CACHE_LINE_LENGTH);
        claimed = ring.tryClaim(type, recordLength - RecordDescriptor.HEADER_LENGTH);
        return claimed < 0 ? FULL : address + claimed;
    }

    @Override
    public void commit() {
        ring.commit(claimed);
        if (doorbells != null) {
            doorbells.ring(reader);
        }
    }

    /** The ring lies in the peer's own file. */
    @Override
    public boolean isDrained() {
        return true;
    }
}
