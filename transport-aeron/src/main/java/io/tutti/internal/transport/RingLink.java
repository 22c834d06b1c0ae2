package io.tutti.internal.transport;

import java.lang.invoke.VarHandle;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/** A ring in the file of another rank of the node. It takes its memory during its first lap. */
final class RingLink extends RingWriter {
    private final RingFile file;
    private final int index;
    private final Doorbells doorbells;
    private final int reader;
    private @Nullable Reservation reservation;
    private boolean isReserved;

    RingLink(RingFile file, int index, Doorbells doorbells, int reader) {
        super(file.ring(index));
        this.file = file;
        this.index = index;
        this.doorbells = doorbells;
        this.reader = reader;
    }

    @Override
    void prepare(int length) {
        if (!isReserved) {
            reserve(length);
        }
    }

    private void reserve(int length) {
        if (reservation == null) {
            reservation = file.openRing(index);
        }
        // Agrona also clears the header of the record after.
        reservation.cover(ring.producerPosition() + length + 2L * BitUtil.CACHE_LINE_LENGTH);
        isReserved = reservation.isComplete();
    }

    @Override
    void onCommitted() {
        VarHandle.fullFence();
        file.announceUnlessPolled(index);
        doorbells.ringAfterFence(reader);
    }
}
