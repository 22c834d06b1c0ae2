package io.tutti.internal.tracing.format;

/** The constants of the format, but for the layouts of records: see {@link Event} and {@link Declaration}. */
public final class Otf2 {
    /** The anchor is {@code traces.otf2}, the global definitions {@code traces.def}, the rest in {@code traces/}. */
    public static final String NAME = "traces";

    /** In any reference, root or remote rank: none. */
    public static final int UNDEFINED = -1;

    // Every file begins with the first two, and ends with the last two.
    public static final byte CHUNK_HEADER = 0x03;
    public static final byte LITTLE_ENDIAN = 0x42;
    public static final byte END_OF_FILE = 0x02;
    public static final byte END_OF_BUFFER = 0x01;

    public static final byte PADDING = 0x00;
    public static final byte TIMESTAMP = 0x05;

    /** As a record's length: the real one follows in 8 bytes. As a compressed number: all bits set. */
    public static final int ESCAPE = 0xFF;

    public static final int FIRST_EVENT_OFFSET = 2;
    public static final int LAST_EVENT_OFFSET = 10;
    public static final int CHUNK_HEADER_BYTES = 18;
    public static final int MIN_CHUNK_BYTES = 256 << 10;
    public static final int MAX_CHUNK_BYTES = 16 << 20;

    // The roots of a collective on an intercommunicator, within the root's group.
    public static final int ROOT_SELF = -2;
    public static final int ROOT_THIS_GROUP = -3;

    public static final int MEASUREMENT_ON = 1;
    public static final int MEASUREMENT_OFF = 2;

    public static final int PARADIGM_USER = 1;
    public static final int PARADIGM_MPI = 4;

    public static final int GROUP_OF_LOCATIONS = 4;
    public static final int GROUP_OF_RANKS = 5;
    public static final int GROUP_SELF = 6;

    public static final int TYPE_UNSIGNED = 4;
    public static final int TYPE_SIGNED = 8;
    public static final int TYPE_DOUBLE = 10;

    // The bits of a window's synchronisation level.
    public static final int SYNC_NONE = 0;
    public static final int SYNC_PROCESSES = 1;
    public static final int SYNC_MEMORY = 2;

    public static final int SYNC_TYPE_MEMORY = 0;
    public static final int SYNC_TYPE_NOTIFY_IN = 1;
    public static final int SYNC_TYPE_NOTIFY_OUT = 2;

    public static final int LOCK_EXCLUSIVE = 0;
    public static final int LOCK_SHARED = 1;

    public static final int ACCESS_READ = 0;
    public static final int ACCESS_WRITE = 1;
    public static final int ACCESS_READ_WRITE = 2;

    // The bits with which a file is opened.
    public static final int CREATION_CREATE = 1;
    public static final int CREATION_EXCLUSIVE = 8;
    public static final int CREATION_NO_SEEK = 512;
    public static final int CREATION_UNIQUE = 1024;
    public static final int STATUS_APPEND = 2;
    public static final int STATUS_DELETE_ON_CLOSE = 256;

    public static final int SEEK_START = 0;
    public static final int SEEK_CURRENT = 1;
    public static final int SEEK_END = 2;

    // The mode of a file operation, and its bits.
    public static final int IO_READ = 0;
    public static final int IO_WRITE = 1;
    public static final int IO_FLUSH = 2;
    public static final int IO_NON_BLOCKING = 1;
    public static final int IO_COLLECTIVE = 2;

    /** The kinds of collective operation. The ordinal is the code. */
    public enum CollectiveOp {
        BARRIER,
        BCAST,
        GATHER,
        GATHERV,
        SCATTER,
        SCATTERV,
        ALLGATHER,
        ALLGATHERV,
        ALLTOALL,
        ALLTOALLV,
        ALLTOALLW,
        ALLREDUCE,
        REDUCE,
        REDUCE_SCATTER,
        SCAN,
        EXSCAN,
        REDUCE_SCATTER_BLOCK,
        CREATE_HANDLE,
        DESTROY_HANDLE,
        ALLOCATE,
        DEALLOCATE,
        CREATE_HANDLE_AND_ALLOCATE,
        DESTROY_HANDLE_AND_DEALLOCATE;

        @SuppressWarnings("EnumOrdinal") // the format fixes the order
        public int code() {
            return ordinal();
        }
    }

    /** The kinds of atomic operation on a window. The ordinal is the code. */
    public enum AtomicType {
        ACCUMULATE,
        INCREMENT,
        TEST_AND_SET,
        COMPARE_AND_SWAP,
        SWAP,
        FETCH_AND_ADD,
        FETCH_AND_INCREMENT,
        FETCH_AND_ACCUMULATE;

        @SuppressWarnings("EnumOrdinal") // the format fixes the order
        public int code() {
            return ordinal();
        }
    }

    /** What a region of code is for. */
    public enum Role {
        FUNCTION(1),
        CODE(4),
        ATOMIC(14),
        BARRIER(15),
        ONE_TO_ALL(23),
        ALL_TO_ONE(24),
        ALL_TO_ALL(25),
        OTHER_COLLECTIVE(26),
        FILE_IO(27),
        POINT_TO_POINT(28),
        RMA(29),
        ALLOCATE(35),
        DEALLOCATE(36),
        FILE_METADATA(38);

        public final int code;

        Role(int code) {
            this.code = code;
        }
    }

    /** What a location's mapping table translates from its own numbers to the global ones. */
    public enum Mapping {
        REGION(3),
        GROUP(4),
        METRIC(5),
        COMM(6),
        WINDOW(8),
        FILE(12),
        FILE_HANDLE(13);

        public final int code;

        Mapping(int code) {
            this.code = code;
        }
    }

    private Otf2() {}
}
