package io.tutti;

import io.tutti.buffer.Buffer;
import io.tutti.internal.io.FileTransfer;
import io.tutti.internal.io.FileTransfer.Pointer;

/**
 * Adds the reads and writes that a rank makes alone. A read stops at the end of the file, and its {@link Status} says
 * how much it got; a pointer moves by the amount asked for.
 *
 * @param <R> what the calls return
 */
public abstract class FileAccess<R> extends CollectiveFileAccess<R> {

    FileAccess() {}

    /** Reads at an offset. */
    public final R readAt(long offset, Buffer<?> into) {
        return submit(new FileTransfer("readAt", false, Pointer.NONE, false, offset, into));
    }

    /** Writes at an offset. */
    public final R writeAt(long offset, Buffer<?> data) {
        return submit(new FileTransfer("writeAt", true, Pointer.NONE, false, offset, data));
    }

    /** Reads at this rank's pointer, and moves it on. */
    public final R read(Buffer<?> into) {
        return submit(new FileTransfer("read", false, Pointer.INDIVIDUAL, false, 0, into));
    }

    /** Writes at this rank's pointer, and moves it on. */
    public final R write(Buffer<?> data) {
        return submit(new FileTransfer("write", true, Pointer.INDIVIDUAL, false, 0, data));
    }

    /** Reads at the pointer that all ranks share, and moves it on atomically. They need the same view. */
    public final R readShared(Buffer<?> into) {
        return submit(new FileTransfer("readShared", false, Pointer.SHARED, false, 0, into));
    }

    /** Writes at the pointer that all ranks share, and moves it on atomically. They need the same view. */
    public final R writeShared(Buffer<?> data) {
        return submit(new FileTransfer("writeShared", true, Pointer.SHARED, false, 0, data));
    }
}
