package io.tutti.internal.rma;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.transport.Daemons;
import io.tutti.internal.transport.LinkException;
import io.tutti.internal.transport.SharedMemory;
import io.tutti.internal.transport.SharedMemoryException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.function.Supplier;
import org.agrona.IoUtil;
import org.jspecify.annotations.Nullable;

/** The file that holds one rank's part of a window. It has a name only until the ranks of its node have mapped it. */
final class Segment {
    /** A shorter file is not worth a descriptor, and is left to the collector. */
    private static final int MIN_BYTES_TO_EMPTY = 64 * 1024;

    private final Path directory;
    private final long name;

    /** Open in the rank that has made it, so that it can be emptied when it has no name any more. */
    private @Nullable RandomAccessFile file;

    Segment(Path directory, long name) {
        this.directory = directory;
        this.name = name;
    }

    long name() {
        return name;
    }

    MappedByteBuffer create(int bytes, SharedMemory memory) {
        try {
            Files.createFile(
                    path(), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            memory.reserve(path(), 0, bytes);
            file = bytes < MIN_BYTES_TO_EMPTY ? null : new RandomAccessFile(path().toFile(), "rw");
            return shielded(() -> map(bytes));
        } catch (SharedMemoryException e) {
            unlink();
            throw new MpiException(
                    ErrorClass.NO_MEM, "cannot allocate %d bytes: %s".formatted(bytes, e.getMessage()), e);
        } catch (IOException e) {
            unlink();
            throw failure("allocate", bytes, e);
        }
    }

    /** An interrupt would close the channel, and lose for good a mapping that it has just made. */
    static <T> T shielded(Supplier<T> mapping) {
        try {
            return Daemons.shielded(mapping);
        } catch (LinkException wrapped) {
            throw wrapped.getCause() instanceof MpiException failure ? failure : wrapped;
        }
    }

    /** Call it within {@link #shielded}. */
    MappedByteBuffer map(long bytes) {
        try (FileChannel channel = FileChannel.open(path(), StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            if (channel.size() != bytes) {
                throw new IOException("the file has " + channel.size());
            }
            return channel.map(FileChannel.MapMode.READ_WRITE, 0, bytes);
        } catch (IOException e) {
            throw failure("map", bytes, e);
        }
    }

    /**
     * Gives back the pages after the first {@code keptBytes}, which the collector would do only when every rank's
     * mapping has gone. Java cannot punch a hole in a file, but it can cut one short and extend it again.
     */
    void close(long keptBytes) {
        try (RandomAccessFile own = file) {
            file = null;
            long length = own == null ? 0 : own.length();
            if (own != null && keptBytes < length) {
                own.setLength(keptBytes);
                own.setLength(length);
            }
        } catch (IOException leftToTheCollector) {
            // The window has closed all the same.
        }
    }

    void unlink() {
        IoUtil.delete(path().toFile(), true);
    }

    private Path path() {
        return directory.resolve("tutti-window-" + Long.toHexString(name));
    }

    private MpiException failure(String verb, long bytes, IOException cause) {
        return new MpiException(
                ErrorClass.NO_MEM, "cannot %s %d bytes in %s: %s".formatted(verb, bytes, directory, cause), cause);
    }
}
