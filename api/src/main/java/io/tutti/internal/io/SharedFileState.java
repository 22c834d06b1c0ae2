package io.tutti.internal.io;

import io.tutti.Communicator;
import io.tutti.Epoch;
import io.tutti.Window;
import io.tutti.buffer.Datatype;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * What the ranks of a file share: its pointer and its lock. Both are in a window at the first rank, so they work across
 * nodes and between ranks of one JVM, where a lock of the file system would not. Epochs belong to a rank, so its
 * threads take turns.
 */
final class SharedFileState {
    private static final int HOME = 0;

    private final Window<long[]> window;

    SharedFileState(Communicator ranks) {
        window = ranks.windows().allocate(Datatype.LONG, ranks.rank() == HOME ? 1 : 0);
    }

    /** Moves the pointer, and returns where it was. */
    long advance(long elements) {
        return inEpoch(() -> window.lockShared(HOME), () -> window.longs().add(HOME, 0, elements));
    }

    /** Sets the pointer, and returns its new value. */
    long moveTo(long offset) {
        inEpoch(() -> window.lockShared(HOME), () -> window.longs().exchange(HOME, 0, offset));
        return offset;
    }

    void locked(boolean isExclusive, Runnable body) {
        inEpoch(() -> isExclusive ? window.lockExclusive(HOME) : window.lockShared(HOME), () -> {
            body.run();
            return 0;
        });
    }

    private synchronized long inEpoch(Supplier<Epoch> open, LongSupplier body) {
        boolean wasInterrupted = Thread.interrupted();
        try {
            Epoch epoch = open.get();
            try (epoch) {
                return body.getAsLong();
            }
        } finally {
            if (wasInterrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Waits for the other ranks, which may still need the pointer or the lock, unless they are in a deadlock. */
    void close() {
        window.close();
    }
}
