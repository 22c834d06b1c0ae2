package io.tutti.internal.transport;

import org.agrona.BitUtil;
import org.agrona.concurrent.broadcast.RecordDescriptor;
import org.agrona.concurrent.ringbuffer.OneToOneRingBuffer;

/**
 * The writing end of a ring.
 *
 * <p>Records are padded to whole cache lines, so that a short frame crosses between cores as one line and never shares
 * it with the next. The record's type then has to carry the true length: see {@link #typeOf}. A frame that is longer
 * than Agrona allows goes as several records, all at once.
 */
abstract sealed class RingWriter implements Link permits RingLink, Loopback {
    /** The type of a record that points to a frame on the sender's {@link BroadcastBuffer}: a cell, then a length. */
    static final int BROADCAST_POINTER = Integer.MAX_VALUE;

    /** Is set in the type of a record whose frame goes on in the next. */
    static final int CONTINUES = 1 << 29;

    /** Short enough that the reader copies one frame out while the writer copies the next in. */
    private static final int BULK_RECORD_LENGTH = 16 * 1024;

    final OneToOneRingBuffer ring;
    private final long address;
    private final int maxRecordPayload;
    private final StagedFrame staged = new StagedFrame();
    private int claimed;

    RingWriter(OneToOneRingBuffer ring) {
        this.ring = ring;
        address = ring.buffer().addressOffset();
        maxRecordPayload = ring.maxMsgLength() - RecordDescriptor.HEADER_LENGTH;
    }

    private static int typeOf(int length) {
        return length + 1;
    }

    static int lengthOf(int type) {
        return (type & ~CONTINUES) - 1;
    }

    /** Is called before the ring is touched for a frame. */
    abstract void prepare(int length);

    abstract void onCommitted();

    @Override
    public final int bulkFrameLength() {
        return Math.min(maxRecordPayload, BULK_RECORD_LENGTH - RecordDescriptor.HEADER_LENGTH);
    }

    @Override
    public final long claim(int length) {
        if (length <= maxRecordPayload) {
            return claim(typeOf(length), length);
        }
        // One record more for the padding at the end of the ring, and one for the headers.
        int room = length + 2 * ring.maxMsgLength();
        prepare(room);
        return ring.capacity() - ring.size() < room ? FULL : staged.claim(length);
    }

    final long claim(int type, int length) {
        prepare(length);
        int recordLength = BitUtil.align(RecordDescriptor.HEADER_LENGTH + length, BitUtil.CACHE_LINE_LENGTH);
        claimed = ring.tryClaim(type, recordLength - RecordDescriptor.HEADER_LENGTH);
        return claimed < 0 ? FULL : address + claimed;
    }

    @Override
    public final void commit() {
        if (staged.remaining() == 0) {
            ring.commit(claimed);
        } else {
            commitStaged();
        }
        onCommitted();
    }

    private void commitStaged() {
        while (staged.remaining() > 0) {
            int length = Math.min(staged.remaining(), maxRecordPayload);
            staged.moveTo(claim(typeOf(length) | (length < staged.remaining() ? CONTINUES : 0), length), length);
            ring.commit(claimed);
        }
    }

    /** The ring lies in the reader's own memory. */
    @Override
    public final boolean isDrained() {
        return true;
    }
}
