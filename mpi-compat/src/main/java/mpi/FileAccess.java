package mpi;

import io.tutti.ParallelFile;
import io.tutti.error.ErrorClass;
import org.jspecify.annotations.Nullable;

/** The reads and writes of {@link File}. Offsets and pointers count the element type of the view. */
abstract class FileAccess extends Handle {
    @Nullable
    ParallelFile file;

    FileAccess() {
        super(Errhandler.RETURN);
    }

    final ParallelFile file() {
        return Arguments.open(file, ErrorClass.FILE, "the file is closed");
    }

    @Override
    final void checkOpen() {
        file();
    }

    private Status end() {
        return new Status(call(() -> file().end()), null);
    }

    /** Reads at an offset. */
    public Status readAt(long offset, @Nullable Object buf, int count, Datatype type) {
        return new Status(call(() -> file().readAt(offset, Views.of(buf, count, type))), type);
    }

    /** Starts {@link #readAt}. */
    public Request iReadAt(long offset, @Nullable Object buf, int count, Datatype type) {
        return start(type, () -> file().nonBlocking().readAt(offset, Views.of(buf, count, type)));
    }

    /** Reads at an offset, together with all ranks. */
    public Status readAtAll(long offset, @Nullable Object buf, int count, Datatype type) {
        return new Status(call(() -> file().readAtAll(offset, Views.of(buf, count, type))), type);
    }

    /** Starts {@link #readAtAll}. */
    public Request iReadAtAll(long offset, @Nullable Object buf, int count, Datatype type) {
        return start(type, () -> file().nonBlocking().readAtAll(offset, Views.of(buf, count, type)));
    }

    /** Begins {@link #readAtAll}. */
    public void readAtAllBegin(long offset, @Nullable Object buf, int count, Datatype type) {
        run(() -> file().begin().readAtAll(offset, Views.of(buf, count, type)));
    }

    /** Waits for what {@link #readAtAllBegin} began. */
    public Status readAtAllEnd(@Nullable Object buf) {
        return end();
    }

    /** Reads at this rank's pointer. */
    public Status read(@Nullable Object buf, int count, Datatype type) {
        return new Status(call(() -> file().read(Views.of(buf, count, type))), type);
    }

    /** Starts {@link #read}. */
    public Request iRead(@Nullable Object buf, int count, Datatype type) {
        return start(type, () -> file().nonBlocking().read(Views.of(buf, count, type)));
    }

    /** Reads at this rank's pointer, together with all ranks. */
    public Status readAll(@Nullable Object buf, int count, Datatype type) {
        return new Status(call(() -> file().readAll(Views.of(buf, count, type))), type);
    }

    /** Starts {@link #readAll}. */
    public Request iReadAll(@Nullable Object buf, int count, Datatype type) {
        return start(type, () -> file().nonBlocking().readAll(Views.of(buf, count, type)));
    }

    /** Begins {@link #readAll}. */
    public void readAllBegin(@Nullable Object buf, int count, Datatype type) {
        run(() -> file().begin().readAll(Views.of(buf, count, type)));
    }

    /** Waits for what {@link #readAllBegin} began. */
    public Status readAllEnd(@Nullable Object buf) {
        return end();
    }

    /** Reads at the shared pointer. */
    public Status readShared(@Nullable Object buf, int count, Datatype type) {
        return new Status(call(() -> file().readShared(Views.of(buf, count, type))), type);
    }

    /** Starts {@link #readShared}. */
    public Request iReadShared(@Nullable Object buf, int count, Datatype type) {
        return start(type, () -> file().nonBlocking().readShared(Views.of(buf, count, type)));
    }

    /** Reads at the shared pointer, together with all ranks and in their order. */
    public Status readOrdered(@Nullable Object buf, int count, Datatype type) {
        return new Status(call(() -> file().readOrdered(Views.of(buf, count, type))), type);
    }

    /** Begins {@link #readOrdered}. */
    public void readOrderedBegin(@Nullable Object buf, int count, Datatype type) {
        run(() -> file().begin().readOrdered(Views.of(buf, count, type)));
    }

    /** Waits for what {@link #readOrderedBegin} began. */
    public Status readOrderedEnd(@Nullable Object buf) {
        return end();
    }

    /** Writes at an offset. */
    public Status writeAt(long offset, @Nullable Object buf, int count, Datatype type) {
        return new Status(call(() -> file().writeAt(offset, Views.of(buf, count, type))), type);
    }

    /** Starts {@link #writeAt}. */
    public Request iWriteAt(long offset, @Nullable Object buf, int count, Datatype type) {
        return start(type, () -> file().nonBlocking().writeAt(offset, Views.of(buf, count, type)));
    }

    /** Writes at an offset, together with all ranks. */
    public Status writeAtAll(long offset, @Nullable Object buf, int count, Datatype type) {
        return new Status(call(() -> file().writeAtAll(offset, Views.of(buf, count, type))), type);
    }

    /** Starts {@link #writeAtAll}. */
    public Request iWriteAtAll(long offset, @Nullable Object buf, int count, Datatype type) {
        return start(type, () -> file().nonBlocking().writeAtAll(offset, Views.of(buf, count, type)));
    }

    /** Begins {@link #writeAtAll}. */
    public void writeAtAllBegin(long offset, @Nullable Object buf, int count, Datatype type) {
        run(() -> file().begin().writeAtAll(offset, Views.of(buf, count, type)));
    }

    /** Waits for what {@link #writeAtAllBegin} began. */
    public Status writeAtAllEnd(@Nullable Object buf) {
        return end();
    }

    /** Writes at this rank's pointer. */
    public Status write(@Nullable Object buf, int count, Datatype type) {
        return new Status(call(() -> file().write(Views.of(buf, count, type))), type);
    }

    /** Starts {@link #write}. */
    public Request iWrite(@Nullable Object buf, int count, Datatype type) {
        return start(type, () -> file().nonBlocking().write(Views.of(buf, count, type)));
    }

    /** Writes at this rank's pointer, together with all ranks. */
    public Status writeAll(@Nullable Object buf, int count, Datatype type) {
        return new Status(call(() -> file().writeAll(Views.of(buf, count, type))), type);
    }

    /** Starts {@link #writeAll}. */
    public Request iWriteAll(@Nullable Object buf, int count, Datatype type) {
        return start(type, () -> file().nonBlocking().writeAll(Views.of(buf, count, type)));
    }

    /** Begins {@link #writeAll}. */
    public void writeAllBegin(@Nullable Object buf, int count, Datatype type) {
        run(() -> file().begin().writeAll(Views.of(buf, count, type)));
    }

    /** Waits for what {@link #writeAllBegin} began. */
    public Status writeAllEnd(@Nullable Object buf) {
        return end();
    }

    /** Writes at the shared pointer. */
    public Status writeShared(@Nullable Object buf, int count, Datatype type) {
        return new Status(call(() -> file().writeShared(Views.of(buf, count, type))), type);
    }

    /** Starts {@link #writeShared}. */
    public Request iWriteShared(@Nullable Object buf, int count, Datatype type) {
        return start(type, () -> file().nonBlocking().writeShared(Views.of(buf, count, type)));
    }

    /** Writes at the shared pointer, together with all ranks and in their order. */
    public Status writeOrdered(@Nullable Object buf, int count, Datatype type) {
        return new Status(call(() -> file().writeOrdered(Views.of(buf, count, type))), type);
    }

    /** Begins {@link #writeOrdered}. */
    public void writeOrderedBegin(@Nullable Object buf, int count, Datatype type) {
        run(() -> file().begin().writeOrdered(Views.of(buf, count, type)));
    }

    /** Waits for what {@link #writeOrderedBegin} began. */
    public Status writeOrderedEnd(@Nullable Object buf) {
        return end();
    }
}
