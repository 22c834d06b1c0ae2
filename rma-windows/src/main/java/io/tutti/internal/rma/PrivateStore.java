package io.tutti.internal.rma;

import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.data.Region;
import java.util.Map;
import java.util.TreeMap;

/**
 * Memory of the program's own. Only the window's server reaches it, with the progress lock held, and that makes every
 * update atomic.
 */
final class PrivateStore implements WindowStore {
    /** Attachments start at multiples of this and never touch, so that running off one cannot reach the next. */
    private static final long SPACING = 4096;

    private final TreeMap<Long, Region<?>> pieces = new TreeMap<>();
    private long nextAddress = SPACING;

    /** Makes this the one piece, at offset 0, and returns its size. */
    long expose(Region<?> memory) {
        pieces.put(0L, exposable(memory));
        return memory.bytes();
    }

    private static Region<?> exposable(Region<?> memory) {
        if (!memory.isWritable()) {
            throw new MpiException(ErrorClass.BUFFER, "cannot expose " + memory + ", which is read-only");
        }
        // Refuses memory with gaps, which belong to someone else.
        memory.view(0, 0, Datatype.BYTE);
        return memory;
    }

    long attach(Region<?> memory) {
        long address = nextAddress;
        pieces.put(address, exposable(memory));
        nextAddress += (memory.bytes() / SPACING + 2) * SPACING;
        return address;
    }

    void detach(long address) {
        if (pieces.remove(address) == null) {
            throw new MpiException(ErrorClass.RMA_ATTACH, "nothing is attached at address " + address);
        }
    }

    @Override
    public Region<?> view(Extent extent) {
        long first = extent.offset() + (extent.count() > 0 ? extent.type().trueLowerBound() : 0);
        Map.Entry<Long, Region<?>> piece = pieces.floorEntry(first);
        if (piece == null) {
            throw new MpiException(ErrorClass.RMA_RANGE, "nothing is attached at address " + first);
        }
        return extent.in(piece.getValue(), piece.getKey());
    }

    @Override
    public void accumulate(Update update) {
        update.applyAlone(view(update.extent()), 0, update.length());
    }

    @Override
    public long compareAndSwap(Extent cell, long expected, long value) {
        return WindowStore.swapAlone(view(cell), expected, value);
    }
}
