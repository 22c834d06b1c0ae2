package io.tutti;

/**
 * An open epoch of a window, for try-with-resources. Closing it does what the matching call of {@link Window} does:
 * use one or the other.
 */
public final class Epoch implements AutoCloseable {
    private final Runnable end;
    private boolean isClosed;

    Epoch(Runnable end) {
        this.end = end;
    }

    /** Ends the epoch, which completes its operations. Closing twice is harmless. */
    @Override
    public void close() {
        if (!isClosed) {
            isClosed = true;
            end.run();
        }
    }
}
