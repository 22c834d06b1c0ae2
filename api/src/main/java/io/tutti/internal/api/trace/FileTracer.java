package io.tutti.internal.api.trace;

import io.tutti.FileMode;
import io.tutti.ParallelFile;
import io.tutti.internal.api.CommunicatorState;
import io.tutti.internal.io.FileTransfer;
import io.tutti.internal.runtime.progress.Operation;
import io.tutti.internal.tracing.format.Event;
import io.tutti.internal.tracing.format.Otf2;
import io.tutti.internal.tracing.record.Definition.IoFile;
import io.tutti.internal.tracing.record.Definition.IoHandle;
import io.tutti.internal.tracing.record.Definition.Routine;
import io.tutti.internal.tracing.record.Location;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Records the calls on one opening of a file. */
public final class FileTracer extends Tracer {
    private static final int MPI_IO = 0;

    private final CommunicatorState context;
    private int id = Otf2.UNDEFINED;
    private int file;
    private boolean deletesOnClose;
    private volatile boolean isClosed;

    /** {@code key} is the id of this opening. */
    public FileTracer(CommunicatorState context, long key) {
        super(context.tracer().trace, key, context.tracer().hasEvents);
        this.context = context;
    }

    @Override
    Map<String, Routine> routines() {
        return isClosed ? Map.of() : Routines.OF_FILES;
    }

    public void onOpened(@Nullable Location at, Path path, Set<FileMode> modes) {
        if (at == null || !hasEvents) {
            return;
        }
        IoFile opened = fileAt(path);
        file = trace().recorder.intern(opened);
        id = trace().recorder.define(new IoHandle(key, opened, context.tracer().definition()));
        deletesOnClose = modes.contains(FileMode.DELETE_ON_CLOSE) && context.rank() == 0;
        int access = 0;
        int creation = 0;
        int status = 0;
        for (FileMode mode : modes) {
            switch (mode) {
                case READ_ONLY -> access = Otf2.ACCESS_READ;
                case WRITE_ONLY -> access = Otf2.ACCESS_WRITE;
                case READ_WRITE -> access = Otf2.ACCESS_READ_WRITE;
                case CREATE -> creation |= Otf2.CREATION_CREATE;
                case EXCLUSIVE -> creation |= Otf2.CREATION_EXCLUSIVE;
                case SEQUENTIAL -> creation |= Otf2.CREATION_NO_SEEK;
                case UNIQUE_OPEN -> creation |= Otf2.CREATION_UNIQUE;
                case APPEND -> status |= Otf2.STATUS_APPEND;
                case DELETE_ON_CLOSE -> status |= Otf2.STATUS_DELETE_ON_CLOSE;
            }
        }
        at.tick().write(Event.IO_CREATE_HANDLE, id, access, creation, status);
    }

    /** The handle is gone even if the close fails. */
    public void onClosed(@Nullable Location at) {
        if (at != null) {
            isClosed = true;
            at.tick().write(Event.IO_DESTROY_HANDLE, id);
            if (deletesOnClose) {
                at.write(Event.IO_DELETE_FILE, MPI_IO, file);
            }
        }
    }

    public void onDeleted(@Nullable Location at, Path path) {
        if (at != null) {
            at.tick().write(Event.IO_DELETE_FILE, MPI_IO, trace().recorder.intern(fileAt(path)));
        }
    }

    private static IoFile fileAt(Path path) {
        return new IoFile(path.toAbsolutePath().normalize().toString());
    }

    /** Called within the call. The offset counts the bytes of the view, and the result those of the file. */
    public void onSeek(long offset, ParallelFile.Whence whence, long result) {
        if (trace != null) {
            int from =
                    switch (whence) {
                        case START -> Otf2.SEEK_START;
                        case CURRENT -> Otf2.SEEK_CURRENT;
                        case END -> Otf2.SEEK_END;
                    };
            here().tick().write(Event.IO_SEEK, id, offset, from, result);
        }
    }

    /** Runs a blocking read or write within its call, and returns its bytes. */
    public long run(FileTransfer transfer, LongSupplier body) {
        return trace == null ? body.getAsLong() : run(begin(here(), transfer, 0), body);
    }

    /** Runs a sync within its call. */
    public void sync(Runnable body) {
        if (trace == null) {
            body.run();
        } else {
            run(begin(here(), Otf2.IO_FLUSH, Otf2.IO_COLLECTIVE, 0), () -> {
                body.run();
                return 0;
            });
        }
    }

    /** One that fails has moved no bytes. */
    private long run(int number, LongSupplier body) {
        long bytes = 0;
        try {
            bytes = body.getAsLong();
            return bytes;
        } finally {
            here().tick().write(Event.IO_OPERATION_COMPLETE, id, bytes, number);
        }
    }

    /** Begins the call that starts a read or a write: a non-blocking one, or the first half of a split one. */
    public @Nullable Location enterStart(FileTransfer transfer, boolean isSplit) {
        return trace == null
                ? null
                : enter((isSplit ? Routines.FILE_BEGINS : Routines.FILE_STARTS).get(transfer.call()));
    }

    /** Says what the request that is about to be launched does. */
    public void onIssued(@Nullable Location at, FileTransfer transfer) {
        if (at != null && at.takesEvents()) {
            trace().memo().operation = begin(at, transfer, Otf2.IO_NON_BLOCKING);
        }
    }

    /** Begins the second half of a split read or write. */
    public @Nullable Location enterEnd(String call) {
        return trace == null ? null : enter(Routines.FILE_ENDS.get(call));
    }

    private int begin(Location at, FileTransfer transfer, int flags) {
        return begin(
                at,
                transfer.isWrite() ? Otf2.IO_WRITE : Otf2.IO_READ,
                flags | (transfer.isCollective() ? Otf2.IO_COLLECTIVE : 0),
                transfer.buffer() == null ? 0 : transfer.buffer().bytes());
    }

    private int begin(Location at, int mode, int flags, long bytes) {
        int number = trace().recorder.nextOperation();
        at.write(Event.IO_OPERATION_BEGIN, id, mode, flags, bytes, number);
        return number;
    }

    @Override
    int recordStart(Location at, Operation operation) {
        int number = trace().memo().takeOperation();
        at.tick().write(Event.IO_OPERATION_ISSUED, id, number);
        return number;
    }

    @Override
    void recordTest(Location at, Operation operation, int number) {
        at.write(Event.IO_OPERATION_TEST, id, number);
    }

    @Override
    void recordEnd(Location at, Operation operation, int number) {
        if (hasSucceeded(operation) && operation instanceof LongSupplier bytes) {
            at.write(Event.IO_OPERATION_COMPLETE, id, bytes.getAsLong(), number);
        } else {
            at.write(Event.IO_OPERATION_CANCELLED, id, number);
        }
    }
}
