package io.tutti.internal.io;

import static java.nio.file.StandardOpenOption.READ;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.runtime.actors.ThreadlessExecutor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.LongSupplier;
import org.agrona.CloseHelper;

/**
 * One rank's descriptor of a file. Any number of threads may use it. The channel is an asynchronous one because an
 * interrupt would close a {@code FileChannel} for all of them; it does its work on the calling thread.
 */
final class Storage implements AutoCloseable {
    private static final int BLOCK_BYTES = 1 << 20;

    private final Path path;
    private final AsynchronousFileChannel channel;
    private final boolean isReadable;
    private final boolean isRegularFile;
    private final RangeLocks locks;
    private volatile boolean isLocking;

    Storage(Path path, Set<? extends OpenOption> options) {
        if (Files.isDirectory(path)) {
            throw new MpiException(ErrorClass.BAD_FILE, "cannot open " + path + ": it is a directory");
        }
        this.path = path;
        try {
            channel = AsynchronousFileChannel.open(path, options, new ThreadlessExecutor(Runnable::run));
        } catch (IOException e) {
            throw IoErrors.of("open", path, e);
        } catch (UnsupportedOperationException e) {
            throw new MpiException(
                    ErrorClass.BAD_FILE, "cannot open " + path + ": it is not on a disk or a mounted file system", e);
        }
        isReadable = options.contains(READ);
        try {
            BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
            isRegularFile = attributes.isRegularFile();
            locks = new RangeLocks(path, channel, Objects.requireNonNullElse(attributes.fileKey(), path));
        } catch (IOException e) {
            CloseHelper.quietClose(channel);
            throw IoErrors.of("open", path, e);
        }
    }

    boolean isRegularFile() {
        return isRegularFile;
    }

    /** Says whether each access locks its bytes. */
    void setLocking(boolean wanted) {
        isLocking = wanted;
    }

    /** Runs several accesses within a range under one write lock, if it takes locks. */
    void whileLocked(long offset, long length, Runnable accesses) {
        locked(offset, length, false, () -> {
            accesses.run();
            return 0;
        });
    }

    private long locked(long offset, long length, boolean isShared, LongSupplier access) {
        return isLocking && length > 0 ? locks.holding(offset, length, isShared, access) : access.getAsLong();
    }

    /** Fills what remains of a buffer, unless the file ends first, and returns the number of bytes read. */
    int read(ByteBuffer into, long offset) {
        return (int) locked(offset, into.remaining(), true, () -> readFully(into, offset));
    }

    private int readFully(ByteBuffer into, long offset) {
        int done = 0;
        while (into.hasRemaining()) {
            int bytes = outcome("read", channel.read(into, offset + done));
            if (bytes < 0) {
                break;
            }
            done += bytes;
        }
        return done;
    }

    /** Like {@link #read}, with zeros for what lies past the end. */
    void readPadded(ByteBuffer into, long offset) {
        read(into, offset);
        into.put(new byte[into.remaining()]);
    }

    void write(ByteBuffer from, long offset) {
        whileLocked(offset, from.remaining(), () -> {
            for (long at = offset; from.hasRemaining(); ) {
                at += outcome("write", channel.write(from, at));
            }
        });
    }

    /** Any lock makes an NFS client forget the size that it has cached. */
    long size() {
        return locked(0, 1, isReadable, () -> {
            try {
                return channel.size();
            } catch (IOException e) {
                throw IoErrors.of("measure", path, e);
            }
        });
    }

    void resize(long size) {
        if (size > size()) {
            write(ByteBuffer.allocate(1), size - 1);
            return;
        }
        try {
            channel.truncate(size);
        } catch (IOException e) {
            throw IoErrors.of("truncate", path, e);
        }
    }

    /** Java has no {@code fallocate}, so this writes every block: the old content, which may be a hole, then zeros. */
    void preallocate(long size) {
        long missing = size - size();
        try {
            if (missing > Files.getFileStore(path).getUsableSpace()) {
                throw new MpiException(ErrorClass.NO_SPACE, "the disk has no room for " + size + " bytes of " + path);
            }
        } catch (IOException e) {
            throw IoErrors.of("preallocate", path, e);
        }
        ByteBuffer block = ByteBuffer.allocate((int) Math.min(BLOCK_BYTES, size));
        try (Storage old = new Storage(path, Set.of(READ))) {
            old.setLocking(isLocking);
            for (long at = 0; at < size; at += BLOCK_BYTES) {
                old.readPadded(block.clear().limit((int) Math.min(BLOCK_BYTES, size - at)), at);
                write(block.flip(), at);
            }
        }
    }

    void force() {
        try {
            channel.force(true);
        } catch (IOException e) {
            throw IoErrors.of("sync", path, e);
        }
    }

    @Override
    public void close() {
        try {
            locks.closeChannel();
        } catch (IOException e) {
            throw IoErrors.of("close", path, e);
        }
    }

    static void delete(Path path) {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            throw new MpiException(ErrorClass.BAD_FILE, "cannot delete " + path + ": it is a directory");
        }
        try {
            Files.delete(path);
        } catch (IOException e) {
            throw IoErrors.of("delete", path, e);
        }
    }

    /** A completion handler would not do: the channel clears the thread's interrupt after calling one. */
    private int outcome(String action, Future<Integer> transfer) {
        boolean wasInterrupted = false;
        try {
            while (true) {
                try {
                    return transfer.get();
                } catch (InterruptedException e) {
                    wasInterrupted = true;
                } catch (ExecutionException e) {
                    throw IoErrors.of(action, path, Objects.requireNonNullElse(e.getCause(), e));
                }
            }
        } finally {
            if (wasInterrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
