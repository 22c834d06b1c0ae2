package io.tutti.internal.tracing.format;

import static io.tutti.internal.tracing.format.Encoding.C32;
import static io.tutti.internal.tracing.format.Encoding.C64;
import static io.tutti.internal.tracing.format.Encoding.S64;
import static io.tutti.internal.tracing.format.Encoding.U8;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The records of an event file that Tutti writes, each with its fields in order. Sizes are in bytes. */
@SuppressWarnings("ImmutableEnumChecker") // the array of fields is never written
public enum Event {
    /** Mode. */
    MEASUREMENT_ON_OFF(11, U8),
    /** Region. */
    ENTER(12, C32),
    /** Region. */
    LEAVE(13, C32),
    /** Receiver, communicator, tag, size. */
    MPI_SEND(14, C32, C32, C32, C64),
    /** Receiver, communicator, tag, size, request. */
    MPI_ISEND(15, C32, C32, C32, C64, C64),
    /** Request. */
    MPI_ISEND_COMPLETE(16, C64),
    /** Request. It is the start of a receive. */
    MPI_IRECV_REQUEST(17, C64),
    /** Sender, communicator, tag, size. */
    MPI_RECV(18, C32, C32, C32, C64),
    /** Sender, communicator, tag, size, request. It is the end of a receive. */
    MPI_IRECV(19, C32, C32, C32, C64, C64),
    /** Request, which has not ended. */
    MPI_REQUEST_TEST(20, C64),
    /** Request. */
    MPI_REQUEST_CANCELLED(21, C64),
    MPI_COLLECTIVE_BEGIN(22),
    /** Operation, communicator, root, sent, received. */
    MPI_COLLECTIVE_END(23, U8, C32, C32, C64, C64),
    /** Metric, the number of values (always 1 here), the value's type, its bits. */
    METRIC(31, C32, U8, U8, C64),
    /** Window. */
    RMA_WIN_CREATE(35, C32),
    /** Window. */
    RMA_WIN_DESTROY(36, C32),
    RMA_COLLECTIVE_BEGIN(37),
    /** Operation, synchronisation level, window, root, sent, received. */
    RMA_COLLECTIVE_END(38, U8, C32, C32, C32, C64, C64),
    /** Synchronisation level, window, group. */
    RMA_GROUP_SYNC(39, C32, C32, C32),
    /** Window, target, lock, lock type. */
    RMA_REQUEST_LOCK(40, C32, C32, C64, U8),
    /** Window, target, lock, lock type. */
    RMA_ACQUIRE_LOCK(41, C32, C32, C64, U8),
    /** Window, target, lock, lock type. The attempt has failed. */
    RMA_TRY_LOCK(42, C32, C32, C64, U8),
    /** Window, target, lock. */
    RMA_RELEASE_LOCK(43, C32, C32, C64),
    /** Window, other rank, type of synchronisation. */
    RMA_SYNC(44, C32, C32, U8),
    /** Window. */
    RMA_WAIT_CHANGE(45, C32),
    /** Window, target, size, operation. */
    RMA_PUT(46, C32, C32, C64, C64),
    /** Window, target, size, operation. */
    RMA_GET(47, C32, C32, C64, C64),
    /** Window, target, atomic type, sent, received, operation. */
    RMA_ATOMIC(48, C32, C32, U8, C64, C64, C64),
    /** Window, operation. */
    RMA_OP_COMPLETE_BLOCKING(49, C32, C64),
    /** Window, operation. */
    RMA_OP_COMPLETE_NON_BLOCKING(50, C32, C64),
    /** Window, operation, which has not ended. */
    RMA_OP_TEST(51, C32, C64),
    /** Window, operation. */
    RMA_OP_COMPLETE_REMOTE(52, C32, C64),
    /** Handle, access mode, creation flags, status flags. */
    IO_CREATE_HANDLE(69, C32, U8, C32, C32),
    /** Handle. */
    IO_DESTROY_HANDLE(70, C32),
    /** Handle, offset, whence, the new position. */
    IO_SEEK(72, C32, S64, U8, C64),
    /** I/O paradigm, file. */
    IO_DELETE_FILE(74, U8, C32),
    /** Handle, mode, flags, size, operation. */
    IO_OPERATION_BEGIN(75, C32, U8, C32, C64, C64),
    /** Handle, operation, which has not ended. */
    IO_OPERATION_TEST(76, C32, C64),
    /** Handle, operation. */
    IO_OPERATION_ISSUED(77, C32, C64),
    /** Handle, size, operation. */
    IO_OPERATION_COMPLETE(78, C32, C64, C64),
    /** Handle, operation. */
    IO_OPERATION_CANCELLED(79, C32, C64),
    /** Request. */
    NON_BLOCKING_COLLECTIVE_REQUEST(85, C64),
    /** Operation, communicator, root, sent, received, request. */
    NON_BLOCKING_COLLECTIVE_COMPLETE(86, U8, C32, C32, C64, C64, C64),
    /** Communicator. */
    COMM_CREATE(87, C32),
    /** Communicator. */
    COMM_DESTROY(88, C32);

    /** No event has more. */
    public static final int MAX_FIELDS = 6;

    private static final Map<Integer, Event> BY_ID =
            Stream.of(values()).collect(Collectors.toUnmodifiableMap(event -> event.id, event -> event));

    public final int id;

    /** Whether the fields follow the id directly, with no length between. */
    public final boolean isBare;

    final Encoding[] fields;

    Event(int id, Encoding... fields) {
        this.id = id;
        this.fields = fields;
        isBare = switch (id) {
            case 12, 13, 16, 17, 20, 21 -> true;
            default -> false;
        };
    }

    /** Null if Tutti writes no such event. */
    public static @Nullable Event withId(int id) {
        return BY_ID.get(id);
    }

    public List<Encoding> fields() {
        return List.of(fields);
    }
}
