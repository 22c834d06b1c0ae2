package io.tutti.internal.tracing.read;

import io.tutti.internal.tracing.format.Event;
import io.tutti.internal.tracing.format.Otf2.Mapping;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A name for a field of an event. Ranks are those of the event's communicator or window, and -1 means "none". */
public enum Field {
    REGION(Mapping.REGION),
    GROUP(Mapping.GROUP),
    METRIC(Mapping.METRIC),
    COMM(Mapping.COMM),
    WINDOW(Mapping.WINDOW),
    FILE(Mapping.FILE),
    HANDLE(Mapping.FILE_HANDLE),
    PEER,
    ROOT,
    TAG,
    SYNC_LEVEL,
    FLAGS,
    STATUS_FLAGS,
    BYTES,
    SENT,
    RECEIVED,
    /** Ties the start of an operation to its end. */
    REQUEST,
    LOCK,
    OFFSET,
    POSITION,
    COUNT,
    VALUE,
    OPERATION,
    /** Of measurement, access or a file operation. */
    MODE,
    /** Of a lock, sync, atomic operation, seek, value or I/O paradigm. */
    TYPE;

    /** The table that makes its ids global, if it is an id. */
    final @Nullable Mapping mapping;

    Field() {
        this(null);
    }

    Field(@Nullable Mapping mapping) {
        this.mapping = mapping;
    }

    /** The names of {@link Event#fields()}. */
    static List<Field> of(Event event) {
        return switch (event) {
            case MEASUREMENT_ON_OFF -> List.of(MODE);
            case ENTER, LEAVE -> List.of(REGION);
            case MPI_SEND, MPI_RECV -> List.of(PEER, COMM, TAG, BYTES);
            case MPI_ISEND, MPI_IRECV -> List.of(PEER, COMM, TAG, BYTES, REQUEST);
            case MPI_ISEND_COMPLETE, MPI_IRECV_REQUEST, MPI_REQUEST_TEST, MPI_REQUEST_CANCELLED -> List.of(REQUEST);
            case MPI_COLLECTIVE_BEGIN, RMA_COLLECTIVE_BEGIN -> List.of();
            case MPI_COLLECTIVE_END -> List.of(OPERATION, COMM, ROOT, SENT, RECEIVED);
            case NON_BLOCKING_COLLECTIVE_REQUEST -> List.of(REQUEST);
            case NON_BLOCKING_COLLECTIVE_COMPLETE -> List.of(OPERATION, COMM, ROOT, SENT, RECEIVED, REQUEST);
            case COMM_CREATE, COMM_DESTROY -> List.of(COMM);
            case METRIC -> List.of(METRIC, COUNT, TYPE, VALUE);
            case RMA_WIN_CREATE, RMA_WIN_DESTROY, RMA_WAIT_CHANGE -> List.of(WINDOW);
            case RMA_COLLECTIVE_END -> List.of(OPERATION, SYNC_LEVEL, WINDOW, ROOT, SENT, RECEIVED);
            case RMA_GROUP_SYNC -> List.of(SYNC_LEVEL, WINDOW, GROUP);
            case RMA_REQUEST_LOCK, RMA_ACQUIRE_LOCK, RMA_TRY_LOCK -> List.of(WINDOW, PEER, LOCK, TYPE);
            case RMA_RELEASE_LOCK -> List.of(WINDOW, PEER, LOCK);
            case RMA_SYNC -> List.of(WINDOW, PEER, TYPE);
            case RMA_PUT, RMA_GET -> List.of(WINDOW, PEER, BYTES, REQUEST);
            case RMA_ATOMIC -> List.of(WINDOW, PEER, TYPE, SENT, RECEIVED, REQUEST);
            case RMA_OP_COMPLETE_BLOCKING, RMA_OP_COMPLETE_NON_BLOCKING, RMA_OP_TEST, RMA_OP_COMPLETE_REMOTE ->
                List.of(WINDOW, REQUEST);
            case IO_CREATE_HANDLE -> List.of(HANDLE, MODE, FLAGS, STATUS_FLAGS);
            case IO_DESTROY_HANDLE -> List.of(HANDLE);
            case IO_SEEK -> List.of(HANDLE, OFFSET, TYPE, POSITION);
            case IO_DELETE_FILE -> List.of(TYPE, FILE);
            case IO_OPERATION_BEGIN -> List.of(HANDLE, MODE, FLAGS, BYTES, REQUEST);
            case IO_OPERATION_TEST, IO_OPERATION_ISSUED, IO_OPERATION_CANCELLED -> List.of(HANDLE, REQUEST);
            case IO_OPERATION_COMPLETE -> List.of(HANDLE, BYTES, REQUEST);
        };
    }
}
