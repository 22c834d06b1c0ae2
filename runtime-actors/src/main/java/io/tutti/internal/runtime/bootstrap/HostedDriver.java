package io.tutti.internal.runtime.bootstrap;

import io.tutti.internal.transport.IpcDriver;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.agrona.CloseHelper;

/** A node's IPC driver in its first rank, where no launcher hosts it. It stays for as long as any rank of the node. */
public final class HostedDriver implements AutoCloseable {
    private static final long NAP_NS = TimeUnit.MILLISECONDS.toNanos(40);

    private final JobDirectory directory;
    private final IpcDriver driver;
    private boolean isClosed;

    /** Starts the driver, and keeps the directory in use for it. */
    public HostedDriver(JobDirectory ofFirstRank, int ranksOnNode) throws IOException {
        directory = JobDirectory.share(ofFirstRank.path());
        try {
            driver = IpcDriver.start(directory.path(), ranksOnNode);
        } catch (RuntimeException e) {
            directory.close();
            throw new IOException("cannot start the node's ipc driver: " + e.getMessage(), e);
        }
    }

    /** Does not wait for the other ranks, but the JVM does: their links would end with it. */
    @Override
    public synchronized void close() {
        if (isClosed) {
            return;
        }
        isClosed = true;
        if (isNeeded()) {
            Thread keeper = new Thread(this::stopAfterTheOthers, "tutti-ipc-keeper");
            keeper.setDaemon(false);
            keeper.start();
        } else {
            stopAfterTheOthers();
        }
    }

    private void stopAfterTheOthers() {
        while (isNeeded()) {
            LockSupport.parkNanos(NAP_NS);
        }
        // Aeron would give up waiting for its thread.
        boolean wasInterrupted = Thread.interrupted();
        CloseHelper.quietCloseAll(driver, directory);
        if (wasInterrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean isNeeded() {
        try {
            return directory.hasOtherUsers();
        } catch (IOException | UncheckedIOException removed) {
            return false;
        }
    }
}
