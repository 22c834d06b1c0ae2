package io.tutti;

import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.Arguments;
import io.tutti.internal.api.Errors;
import io.tutti.internal.api.trace.FileTracer;
import io.tutti.internal.io.FileOperation;
import io.tutti.internal.io.FileTransfer;
import io.tutti.internal.io.OpenFile;
import io.tutti.internal.runtime.progress.Operation;
import io.tutti.internal.runtime.progress.Progress;
import io.tutti.internal.tracing.record.Location;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A file that the ranks of a communicator have opened together. Its own reads and writes block; {@link #nonBlocking}
 * and {@link #begin} offer them in forms that return at once. Any thread may use it, but collective calls come one at a
 * time and in the same order on all ranks.
 *
 * <pre>{@code
 * try (ParallelFile file = world.files().open(path, FileMode.CREATE, FileMode.WRITE_ONLY)) {
 *     file.writeOrdered(Buffer.of(values));
 * }
 * }</pre>
 */
public final class ParallelFile extends FileAccess<Status> implements AutoCloseable {
    /** Where a seek counts from. */
    public enum Whence {
        /** The start of the view. */
        START,
        /** The pointer. */
        CURRENT,
        /** The end of the file. */
        END
    }

    private final Communicator ranks;
    private final Path path;
    private final OpenFile file;
    private final FileTracer tracer;
    private final Errors<ParallelFile> errors;
    private volatile @Nullable Request split;

    ParallelFile(Communicator ranks, Path path, OpenFile file, FileTracer tracer) {
        this.ranks = ranks;
        this.path = path;
        this.file = file;
        this.tracer = tracer;
        errors = new Errors<>(ranks.context, this);
    }

    @Override
    Status submit(FileTransfer transfer) {
        return status(call(
                transfer.call(),
                () -> tracer.run(transfer, () -> file.transfers().run(transfer))));
    }

    /**
     * Returns the reads and writes that run in the background, in the order of the calls. Leave a buffer alone until
     * its request has ended. A call made alone has moved its pointer, also the shared one, when it returns.
     */
    public FileAccess<Request> nonBlocking() {
        return new FileAccess<>() {
            @Override
            Request submit(FileTransfer transfer) {
                return start(transfer, false);
            }
        };
    }

    /** Returns the split collectives, which run in the background until {@link #end}. One is under way at a time. */
    public CollectiveFileAccess<ParallelFile> begin() {
        return new CollectiveFileAccess<>() {
            @Override
            ParallelFile submit(FileTransfer transfer) {
                if (split != null) {
                    throw errors.report(
                            transfer.call(),
                            new MpiException(ErrorClass.REQUEST, "the last split access has not ended"));
                }
                split = start(transfer, true);
                return ParallelFile.this;
            }
        };
    }

    /** Waits for the access that {@link #begin} started. */
    public Status end() {
        Request begun = call("end", () -> Arguments.present(split, "split access to end", ErrorClass.REQUEST));
        split = null;
        Location at = tracer.enterEnd(begun.call);
        try (at) {
            return begun.await();
        }
    }

    private Request start(FileTransfer transfer, boolean isSplit) {
        try (Location at = tracer.enterStart(transfer, isSplit)) {
            CompletableFuture<Long> work =
                    call(transfer.call(), () -> file.transfers().start(transfer));
            Progress progress = ranks.context.progress();
            Operation operation = new FileOperation(work, progress.tasks(), () -> file.needsOf(transfer));
            tracer.onIssued(at, transfer);
            return new Request(progress, errors, tracer, transfer.call(), operation, ended -> status(work.join()))
                    .launch();
        }
    }

    private static Status status(long bytes) {
        return Status.of(PointToPoint.PROC_NULL, PointToPoint.ANY_TAG, bytes);
    }

    /** Returns what this rank sees of the file. */
    public FileView view() {
        return call("view", file::view);
    }

    /** Sets what this rank sees, and puts all pointers at its start. It is collective. */
    public void setView(FileView view) {
        run("setView", () -> file.setView(view));
    }

    /** Returns the bytes that a type spans in the view's representation. */
    public long extentOf(Datatype<?> type) {
        return call("extentOf", () -> file.extentOf(type));
    }

    /** Returns the byte of the file at which an offset of the view lies. */
    public long byteOffset(long offset) {
        return call("byteOffset", () -> file.byteOffset(offset));
    }

    /** Returns this rank's pointer. */
    public long position() {
        return call("position", file::position);
    }

    /** Moves this rank's pointer. */
    public void seek(long offset, Whence whence) {
        run("seek", () -> traceSeek(offset, whence, file.seek(offset, whence)));
    }

    /** Returns the shared pointer. */
    public long sharedPosition() {
        return call("sharedPosition", file::sharedPosition);
    }

    /** Moves the shared pointer. It is collective, with the same arguments on all ranks. */
    public void seekShared(long offset, Whence whence) {
        run("seekShared", () -> traceSeek(offset, whence, file.seekShared(offset, whence)));
    }

    private void traceSeek(long offset, Whence whence, long position) {
        tracer.onSeek(offset * file.unit(), whence, file.byteOffset(position));
    }

    /** Returns the size in bytes. */
    public long size() {
        return call("size", file::size);
    }

    /** Truncates the file, or extends it with zeros. It is collective, and moves no pointer. */
    public void setSize(long bytes) {
        run("setSize", () -> file.setSize(bytes));
    }

    /** Reserves disk space for the first so many bytes, and keeps their content. It is collective. */
    public void preallocate(long bytes) {
        run("preallocate", () -> file.preallocate(bytes));
    }

    /** Returns whether atomic mode is on. */
    public boolean isAtomic() {
        return call("isAtomic", file::isAtomic);
    }

    /** In atomic mode, overlapping accesses take effect as if one came after the other. It is collective. */
    public void setAtomic(boolean isAtomic) {
        run("setAtomic", () -> file.setAtomic(isAtomic));
    }

    /** Returns once the earlier writes of all ranks are on the storage device. It is collective. */
    public void sync() {
        run("sync", () -> tracer.sync(file::sync));
    }

    /** Returns the modes that the file was opened with. */
    public Set<FileMode> modes() {
        return call("modes", file::modes);
    }

    /** Returns the processes that opened it. */
    public Group group() {
        return call("group", ranks::group);
    }

    /** Returns the hints in use. */
    public Info info() {
        return call("info", file::info);
    }

    /** Changes hints. It is collective, with the same hints on all ranks. */
    public void setInfo(Info hints) {
        run("setInfo", () -> file.setInfo(hints));
    }

    /** Returns the handler of failed calls, which at first only lets them throw. */
    public ErrorHandler<? super ParallelFile> errorHandler() {
        return errors.handler();
    }

    /** Sets the handler of failed calls on this rank. */
    public void setErrorHandler(ErrorHandler<? super ParallelFile> handler) {
        errors.setHandler(handler);
    }

    /** Hands an error to the handler, as a library on top of this file may want to. */
    public void callErrorHandler(MpiException error) {
        errors.handle(call("callErrorHandler", () -> Arguments.present(error, "error")));
    }

    /**
     * Finishes this rank's accesses and waits for the other ranks to close the file. It syncs only with the hint
     * {@code sync_on_close}. So that an exception cannot hang the job, ranks in a collective call on the file fail, and
     * ranks that are in a deadlock are not waited for. Closing twice is harmless.
     */
    @Override
    public void close() {
        try (Location at = tracer.enter("close")) {
            try {
                file.close();
            } finally {
                tracer.onClosed(at);
            }
        } catch (MpiException e) {
            throw errors.report("close", e);
        }
    }

    private <T> T call(String name, Supplier<T> body) {
        try {
            file.checkOpen();
            return tracer.call(name, body);
        } catch (MpiException e) {
            throw errors.report(name, e);
        }
    }

    private void run(String name, Runnable body) {
        call(name, () -> {
            body.run();
            return name;
        });
    }

    @Override
    public String toString() {
        return path.toString();
    }
}
