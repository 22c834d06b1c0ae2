package io.tutti.internal.rma;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.data.Region;
import io.tutti.op.Operator;

/** One rank's part of a window, as an origin reaches it. Callers have checked extents, and do not hold the lock. */
abstract sealed class Target permits MappedTarget, RemoteTarget {
    final WindowState state;
    final int rank;
    final TargetQueue queue;
    final PartGeometry part;

    private final long size;
    private final long unit;
    private final long maxDisplacement;

    Target(WindowState state, int rank, PartGeometry part) {
        this.state = state;
        this.rank = rank;
        this.part = part;
        queue = new TargetQueue(state, rank);
        size = part.bytes();
        unit = part.unit();
        maxDisplacement = size / unit;
    }

    /** The byte offset of a displacement, with room for so many bytes after it. */
    final long offsetOf(long displacement, long bytes) {
        long offset = displacement * unit;
        if (displacement < 0 || displacement > maxDisplacement || bytes > size - offset) {
            throw outside(displacement, bytes);
        }
        return offset;
    }

    private MpiException outside(long displacement, long bytes) {
        return new MpiException(
                ErrorClass.RMA_RANGE,
                "%d bytes at displacement %d, in units of %d, are outside rank %d's window of %d bytes"
                        .formatted(bytes, displacement, unit, rank, size));
    }

    abstract void put(Region<?> data, Extent extent);

    abstract void get(Region<?> into, Extent extent);

    abstract void accumulate(Update update);

    abstract long compareAndSwap(Extent cell, long expected, long value);

    /** Waits for the result. */
    long fetchAndOp(long offset, AtomicType word, Operator operator, long operand) {
        Region<?> old = Bits.cell(word.bytes(), 0);
        accumulate(Update.ofWord(offset, word, operator, operand, old));
        flushLocal();
        return Bits.of(old);
    }

    /** Waits until all earlier operations have taken effect at the target. */
    abstract void flush();

    /** Waits until the buffers of all earlier operations are the program's again. */
    abstract void flushLocal();

    /** Returns whether it got the lock, which it always does if it may wait. */
    abstract boolean lock(LockMode mode, boolean mayWait);

    /** Flushes, and releases the lock even if that fails. */
    abstract void unlock();

    abstract void tell(SyncMessage notice);
}
