package io.tutti.internal.rma;

import io.tutti.internal.data.Region;
import java.util.function.LongSupplier;

/** The memory that one rank exposes in a window. */
sealed interface WindowStore permits MappedStore, PrivateStore {
    /** The memory of an extent; throws {@code RMA_RANGE} unless all of it is exposed. */
    Region<?> view(Extent extent);

    /** Updates each element atomically. */
    void accumulate(Update update);

    /** Replaces one element of at most 8 bytes if its bits are as expected, and returns the old bits. */
    long compareAndSwap(Extent cell, long expected, long value);

    /** Returns what reads one {@code long} atomically, as often as it is asked. */
    default LongSupplier watch(Extent cell) {
        Region<?> view = view(cell);
        return () -> Bits.of(view);
    }

    /** The same as {@link #compareAndSwap}, on memory that nobody else may be updating. */
    static long swapAlone(Region<?> cell, long expected, long value) {
        long old = Bits.of(cell);
        if (old == expected) {
            Bits.set(cell, value);
        }
        return old;
    }
}
