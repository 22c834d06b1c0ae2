package io.tutti.internal.rma;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.transport.Daemons;
import io.tutti.internal.transport.LinkException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import org.agrona.IoUtil;

/** The file that holds one rank's part of a window. It has a name only until the ranks of its node have mapped it. */
record Segment(Path directory, long name) {
    private static final int ZEROS_BYTES = 64 * 1024;

    MappedByteBuffer create(int bytes) {
        try {
            long free = Files.getFileStore(directory).getUsableSpace();
            if (bytes > free) {
                throw new IOException("only " + free + " are free");
            }
            Files.createFile(
                    path(), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            // Writing reserves the pages. A full file system would otherwise show as a crash at some later store.
            try (OutputStream file = new FileOutputStream(path().toFile())) {
                byte[] zeros = new byte[ZEROS_BYTES];
                for (int left = bytes; left > 0; left -= ZEROS_BYTES) {
                    file.write(zeros, 0, Math.min(left, ZEROS_BYTES));
                }
            }
            return map(bytes);
        } catch (IOException e) {
            unlink();
            throw failure("allocate", bytes, e);
        }
    }

    /** An interrupt would close the channel, and lose for good a mapping that it has just made. */
    MappedByteBuffer map(long bytes) {
        try {
            return Daemons.shielded(() -> mapInterruptibly(bytes));
        } catch (LinkException wrapped) {
            throw wrapped.getCause() instanceof MpiException failure ? failure : wrapped;
        }
    }

    private MappedByteBuffer mapInterruptibly(long bytes) {
        try (FileChannel file = FileChannel.open(path(), StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            if (file.size() != bytes) {
                throw new IOException("the file has " + file.size());
            }
            return file.map(FileChannel.MapMode.READ_WRITE, 0, bytes);
        } catch (IOException e) {
            throw failure("map", bytes, e);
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
