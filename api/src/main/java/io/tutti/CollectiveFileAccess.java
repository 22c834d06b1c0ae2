package io.tutti;

import io.tutti.buffer.Buffer;
import io.tutti.internal.io.FileTransfer;
import io.tutti.internal.io.FileTransfer.Pointer;

/**
 * The reads and writes that all ranks of a {@link ParallelFile} make together, each with its own amount of data, which
 * may be none. If one rank fails, all throw. Offsets count the element type of the rank's {@link FileView}.
 *
 * @param <R> what the calls return
 */
public abstract class CollectiveFileAccess<R> {

    CollectiveFileAccess() {}

    abstract R submit(FileTransfer transfer);

    /** Reads at an offset. */
    public final R readAtAll(long offset, Buffer<?> into) {
        return submit(new FileTransfer("readAtAll", false, Pointer.NONE, true, offset, into));
    }

    /** Writes at an offset. */
    public final R writeAtAll(long offset, Buffer<?> data) {
        return submit(new FileTransfer("writeAtAll", true, Pointer.NONE, true, offset, data));
    }

    /** Reads at this rank's pointer, and moves it on. */
    public final R readAll(Buffer<?> into) {
        return submit(new FileTransfer("readAll", false, Pointer.INDIVIDUAL, true, 0, into));
    }

    /** Writes at this rank's pointer, and moves it on. */
    public final R writeAll(Buffer<?> data) {
        return submit(new FileTransfer("writeAll", true, Pointer.INDIVIDUAL, true, 0, data));
    }

    /** Reads at the shared pointer, one rank's part after another in rank order. */
    public final R readOrdered(Buffer<?> into) {
        return submit(new FileTransfer("readOrdered", false, Pointer.SHARED, true, 0, into));
    }

    /** Writes at the shared pointer, one rank's part after another in rank order. */
    public final R writeOrdered(Buffer<?> data) {
        return submit(new FileTransfer("writeOrdered", true, Pointer.SHARED, true, 0, data));
    }
}
