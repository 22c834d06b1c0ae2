package io.tutti.internal.transport;

import java.util.Arrays;
import java.util.Objects;
import org.agrona.BitUtil;
import org.agrona.UnsafeApi;

/**
 * A few cells of shared memory in which a rank writes a frame once for several ranks of its node. Each gets a pointer
 * through its ring, in order with its other frames, and reads the frame in place.
 *
 * <pre>
 * cell: | readers yet to come (int) | padding to a cache line | frame |
 * </pre>
 */
public final class BroadcastBuffer {
    static final int CELLS = 8;
    static final int FRAME_OFFSET = BitUtil.CACHE_LINE_LENGTH;

    private final RingFile file;
    private final Reservation[] reservations = new Reservation[CELLS];
    private int cell;
    private int length;

    BroadcastBuffer(RingFile file) {
        this.file = file;
        Arrays.setAll(reservations, file::cellReservation);
    }

    /** Returns the address at which to write a frame, or {@link Link#FULL} if it is too long or no cell is free. */
    public long claim(int frameLength) {
        int next = (cell + 1) % CELLS;
        if (frameLength > file.cellLength() - FRAME_OFFSET || !isFree(next) || !reserve(next, frameLength)) {
            return Link.FULL;
        }
        cell = next;
        length = frameLength;
        return file.cell(cell) + FRAME_OFFSET;
    }

    private boolean isFree(int index) {
        return reserve(index, 0) && UnsafeApi.getIntVolatile(null, file.cell(index)) == 0;
    }

    private boolean reserve(int index, int frameLength) {
        try {
            reservations[index].cover(FRAME_OFFSET + frameLength);
            return true;
        } catch (SharedMemoryException theRingsWillDo) {
            return false;
        }
    }

    /** Sends the frame last claimed down {@code link}; false if that is no ring or is full. */
    public boolean post(Link link) {
        long pointer =
                link instanceof RingLink ring ? ring.claim(RingWriter.BROADCAST_POINTER, 2 * Integer.BYTES) : Link.FULL;
        if (pointer == Link.FULL) {
            return false;
        }
        UnsafeApi.getAndAddInt(null, file.cell(cell), 1);
        UnsafeApi.putInt(pointer, cell);
        UnsafeApi.putInt(pointer + Integer.BYTES, length);
        link.commit();
        return true;
    }

    /** Reads the frame that {@code pointer} points to on the broadcast buffer in a peer's file. */
    static void read(RingFile file, long pointer, int peer, FrameHandler handler) {
        long cell = file.cell(UnsafeApi.getInt(pointer));
        int length =
                Objects.checkIndex(UnsafeApi.getInt(pointer + Integer.BYTES), file.cellLength() - FRAME_OFFSET + 1);
        handler.onFrame(peer, cell + FRAME_OFFSET, length);
        UnsafeApi.getAndAddInt(null, cell, -1);
    }
}
