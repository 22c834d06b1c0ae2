package io.tutti.internal.io;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/**
 * The file system's byte-range locks on one channel. An NFS client caches whole pages and may write them back whole,
 * over another host's bytes. Under a lock it reads afresh, and writes back just the changed bytes before unlocking.
 *
 * <p>These locks belong to the process, and closing any channel of the file drops them all. Ranks may be threads of one
 * JVM, so all its channels of a file take turns to hold a lock or to close.
 */
final class RangeLocks {
    /** Java may report an automounted directory as {@code autofs}, whatever is mounted there. */
    private static final Set<String> NFS_TYPES = Set.of("nfs", "nfs4", "autofs");

    private static final long RETRY_NANOS = 1_000_000;

    private final Path path;
    private final AsynchronousFileChannel channel;

    /** Interned, so that it is one object for the file in the whole JVM, whichever class loader a rank has. */
    private final Object monitor;

    RangeLocks(Path path, AsynchronousFileChannel channel, Object fileKey) {
        this.path = path;
        this.channel = channel;
        monitor = ("io.tutti range locks of " + fileKey).intern();
    }

    static boolean areNeededFor(Path file) {
        try {
            return areNeededOn(Files.getFileStore(file).type());
        } catch (IOException unknownStore) {
            return true; // a needless lock costs only time
        }
    }

    static boolean areNeededOn(String storeType) {
        return NFS_TYPES.contains(storeType);
    }

    /**
     * Runs an access under a lock, and waits for that in spite of interrupts. It polls, because a thread that blocked
     * in the kernel would keep the JVM's other ranks from the whole file.
     */
    long holding(long offset, long length, boolean isShared, LongSupplier access) {
        if (Thread.holdsLock(monitor)) {
            return access.getAsLong(); // part of a larger access, which has the lock
        }
        boolean wasInterrupted = false;
        try {
            while (true) {
                OptionalLong result = tryHolding(offset, length, isShared, access);
                if (result.isPresent()) {
                    return result.getAsLong();
                }
                wasInterrupted |= Thread.interrupted();
                LockSupport.parkNanos(RETRY_NANOS);
            }
        } finally {
            if (wasInterrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private OptionalLong tryHolding(long offset, long length, boolean isShared, LongSupplier access) {
        synchronized (monitor) {
            try (FileLock lock = channel.tryLock(offset, length, isShared)) {
                return lock == null ? OptionalLong.empty() : OptionalLong.of(access.getAsLong());
            } catch (OverlappingFileLockException lockedByTheProgram) {
                return OptionalLong.of(access.getAsLong());
            } catch (ClosedChannelException e) {
                throw IoErrors.of("lock", path, e);
            } catch (IOException e) {
                // Unlocking writes the bytes back, so a full disk may show here too.
                MpiException failure = IoErrors.of("lock or unlock", path, e);
                throw failure.errorClass().equals(ErrorClass.IO)
                        ? new MpiException(
                                ErrorClass.IO,
                                failure.getMessage() + "; the hint " + Hints.LOCK_RANGES + "=false does without locks",
                                e)
                        : failure;
            }
        }
    }

    void closeChannel() throws IOException {
        synchronized (monitor) {
            channel.close();
        }
    }
}
