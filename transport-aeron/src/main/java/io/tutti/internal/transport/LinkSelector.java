package io.tutti.internal.transport;

import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.agrona.CloseHelper;

/** Blocks one thread at a time until a socket has a datagram, or another thread wakes it. */
final class LinkSelector implements AutoCloseable {
    /** The shortest time-out that a selector takes. */
    static final long TICK_NS = 1_000_000;

    private final Selector selector = Selector.open();

    LinkSelector() throws IOException {}

    /** The listener runs on the thread that was blocked. */
    void register(SelectableChannel socket, Runnable onReadable) {
        try {
            socket.register(selector, SelectionKey.OP_READ, onReadable);
        } catch (ClosedChannelException e) {
            throw new LinkException("cannot wait for a socket", e);
        }
    }

    /** Also returns on an interrupt, which stays set. */
    void block(long timeoutNs) {
        try {
            selector.select(
                    key -> ((Runnable) key.attachment()).run(),
                    TimeUnit.NANOSECONDS.toMillis(Math.max(0, timeoutNs - 1)) + 1);
        } catch (ClosedSelectorException | IOException e) {
            // A rank that is closing still waits for its actors.
            LockSupport.parkNanos(TICK_NS);
        }
    }

    /** Ends the current {@link #block}, or else the next. */
    void wake() {
        selector.wakeup();
    }

    @Override
    public void close() {
        CloseHelper.quietClose(selector);
    }
}
