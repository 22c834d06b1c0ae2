package io.tutti.error;

import java.util.List;
import java.util.Objects;

/**
 * A kind of error: one of MPI's, named without its {@code MPI_ERR_} prefix, or one that the program {@linkplain #define
 * defines}. Classes are compared by identity.
 */
public final class ErrorClass {
    public static final ErrorClass SUCCESS = new ErrorClass(0, "SUCCESS", "no error");
    public static final ErrorClass BUFFER = new ErrorClass(1, "BUFFER", "invalid buffer");
    public static final ErrorClass COUNT = new ErrorClass(2, "COUNT", "invalid count");
    public static final ErrorClass TYPE = new ErrorClass(3, "TYPE", "invalid datatype");
    public static final ErrorClass TAG = new ErrorClass(4, "TAG", "invalid tag");
    public static final ErrorClass COMM = new ErrorClass(5, "COMM", "invalid communicator");
    public static final ErrorClass RANK = new ErrorClass(6, "RANK", "invalid rank");
    public static final ErrorClass REQUEST = new ErrorClass(7, "REQUEST", "invalid request");
    public static final ErrorClass ROOT = new ErrorClass(8, "ROOT", "invalid root");
    public static final ErrorClass GROUP = new ErrorClass(9, "GROUP", "invalid group");
    public static final ErrorClass OP = new ErrorClass(10, "OP", "invalid operator");
    public static final ErrorClass TOPOLOGY = new ErrorClass(11, "TOPOLOGY", "invalid topology");
    public static final ErrorClass DIMS = new ErrorClass(12, "DIMS", "invalid dimensions");
    public static final ErrorClass ARG = new ErrorClass(13, "ARG", "invalid argument");
    public static final ErrorClass UNKNOWN = new ErrorClass(14, "UNKNOWN", "unknown error");
    public static final ErrorClass TRUNCATE = new ErrorClass(15, "TRUNCATE", "message longer than its receive buffer");
    public static final ErrorClass OTHER = new ErrorClass(16, "OTHER", "error of no other class");
    public static final ErrorClass INTERN = new ErrorClass(17, "INTERN", "internal error");
    public static final ErrorClass IN_STATUS = new ErrorClass(18, "IN_STATUS", "the error is in a status");
    public static final ErrorClass PENDING = new ErrorClass(19, "PENDING", "request still pending");
    public static final ErrorClass ACCESS = new ErrorClass(20, "ACCESS", "permission denied");
    public static final ErrorClass AMODE = new ErrorClass(21, "AMODE", "invalid access mode");
    public static final ErrorClass ASSERT = new ErrorClass(22, "ASSERT", "invalid assertion");
    public static final ErrorClass BAD_FILE = new ErrorClass(23, "BAD_FILE", "invalid file name");
    public static final ErrorClass BASE = new ErrorClass(24, "BASE", "invalid base address");
    public static final ErrorClass CONVERSION = new ErrorClass(25, "CONVERSION", "data conversion failed");
    public static final ErrorClass DISP = new ErrorClass(26, "DISP", "invalid displacement");
    public static final ErrorClass DUP_DATAREP =
            new ErrorClass(27, "DUP_DATAREP", "data representation already defined");
    public static final ErrorClass ERRHANDLER = new ErrorClass(28, "ERRHANDLER", "invalid error handler");
    public static final ErrorClass FILE_EXISTS = new ErrorClass(29, "FILE_EXISTS", "file exists");
    public static final ErrorClass FILE_IN_USE = new ErrorClass(30, "FILE_IN_USE", "file in use");
    public static final ErrorClass FILE = new ErrorClass(31, "FILE", "invalid file handle");
    public static final ErrorClass INFO_KEY = new ErrorClass(32, "INFO_KEY", "invalid info key");
    public static final ErrorClass INFO_NOKEY = new ErrorClass(33, "INFO_NOKEY", "no such info key");
    public static final ErrorClass INFO_VALUE = new ErrorClass(34, "INFO_VALUE", "invalid info value");
    public static final ErrorClass INFO = new ErrorClass(35, "INFO", "invalid info");
    public static final ErrorClass IO = new ErrorClass(36, "IO", "input or output failed");
    public static final ErrorClass KEYVAL = new ErrorClass(37, "KEYVAL", "invalid attribute key");
    public static final ErrorClass LOCKTYPE = new ErrorClass(38, "LOCKTYPE", "invalid lock type");
    public static final ErrorClass NAME = new ErrorClass(39, "NAME", "no such service name");
    public static final ErrorClass NO_MEM = new ErrorClass(40, "NO_MEM", "out of memory");
    public static final ErrorClass NOT_SAME = new ErrorClass(41, "NOT_SAME", "ranks disagree on a collective call");
    public static final ErrorClass NO_SPACE = new ErrorClass(42, "NO_SPACE", "no space left");
    public static final ErrorClass NO_SUCH_FILE = new ErrorClass(43, "NO_SUCH_FILE", "no such file");
    public static final ErrorClass PORT = new ErrorClass(44, "PORT", "invalid port name");
    public static final ErrorClass PROC_ABORTED = new ErrorClass(45, "PROC_ABORTED", "a peer aborted");
    public static final ErrorClass PROC_FAILED = new ErrorClass(46, "PROC_FAILED", "a peer failed");
    public static final ErrorClass PROC_FAILED_PENDING =
            new ErrorClass(47, "PROC_FAILED_PENDING", "a possible sender failed");
    public static final ErrorClass QUOTA = new ErrorClass(48, "QUOTA", "quota exceeded");
    public static final ErrorClass READ_ONLY = new ErrorClass(49, "READ_ONLY", "read-only file or file system");
    public static final ErrorClass REVOKED = new ErrorClass(50, "REVOKED", "communicator revoked");
    public static final ErrorClass RMA_ATTACH = new ErrorClass(51, "RMA_ATTACH", "memory cannot be attached");
    public static final ErrorClass RMA_CONFLICT =
            new ErrorClass(52, "RMA_CONFLICT", "conflicting accesses to a window");
    public static final ErrorClass RMA_FLAVOR = new ErrorClass(53, "RMA_FLAVOR", "wrong flavor of window");
    public static final ErrorClass RMA_RANGE = new ErrorClass(54, "RMA_RANGE", "access outside the window");
    public static final ErrorClass RMA_SHARED = new ErrorClass(55, "RMA_SHARED", "memory cannot be shared");
    public static final ErrorClass RMA_SYNC = new ErrorClass(56, "RMA_SYNC", "access outside an epoch");
    public static final ErrorClass SERVICE = new ErrorClass(57, "SERVICE", "invalid service name");
    public static final ErrorClass SESSION = new ErrorClass(58, "SESSION", "invalid session");
    public static final ErrorClass SIZE = new ErrorClass(59, "SIZE", "invalid size");
    public static final ErrorClass SPAWN = new ErrorClass(60, "SPAWN", "processes could not be started");
    public static final ErrorClass UNSUPPORTED_DATAREP =
            new ErrorClass(61, "UNSUPPORTED_DATAREP", "unsupported data representation");
    public static final ErrorClass UNSUPPORTED_OPERATION =
            new ErrorClass(62, "UNSUPPORTED_OPERATION", "unsupported operation");
    public static final ErrorClass VALUE_TOO_LARGE = new ErrorClass(63, "VALUE_TOO_LARGE", "value too large to store");
    public static final ErrorClass WIN = new ErrorClass(64, "WIN", "invalid window");

    private static final List<ErrorClass> PREDEFINED = List.of(
            SUCCESS,
            BUFFER,
            COUNT,
            TYPE,
            TAG,
            COMM,
            RANK,
            REQUEST,
            ROOT,
            GROUP,
            OP,
            TOPOLOGY,
            DIMS,
            ARG,
            UNKNOWN,
            TRUNCATE,
            OTHER,
            INTERN,
            IN_STATUS,
            PENDING,
            ACCESS,
            AMODE,
            ASSERT,
            BAD_FILE,
            BASE,
            CONVERSION,
            DISP,
            DUP_DATAREP,
            ERRHANDLER,
            FILE_EXISTS,
            FILE_IN_USE,
            FILE,
            INFO_KEY,
            INFO_NOKEY,
            INFO_VALUE,
            INFO,
            IO,
            KEYVAL,
            LOCKTYPE,
            NAME,
            NO_MEM,
            NOT_SAME,
            NO_SPACE,
            NO_SUCH_FILE,
            PORT,
            PROC_ABORTED,
            PROC_FAILED,
            PROC_FAILED_PENDING,
            QUOTA,
            READ_ONLY,
            REVOKED,
            RMA_ATTACH,
            RMA_CONFLICT,
            RMA_FLAVOR,
            RMA_RANGE,
            RMA_SHARED,
            RMA_SYNC,
            SERVICE,
            SESSION,
            SIZE,
            SPAWN,
            UNSUPPORTED_DATAREP,
            UNSUPPORTED_OPERATION,
            VALUE_TOO_LARGE,
            WIN);

    private final int code;
    private final String name;
    private final String description;

    private ErrorClass(int code, String name, String description) {
        this.code = code;
        this.name = Objects.requireNonNull(name, "name");
        this.description = Objects.requireNonNull(description, "description");
    }

    /** Returns a new class, distinct from every other. It is registered nowhere: keep it in a constant. */
    public static ErrorClass define(String name, String description) {
        return new ErrorClass(OTHER.code, name, description);
    }

    /** Returns MPI's classes, each at the index of its code. */
    public static List<ErrorClass> predefined() {
        return PREDEFINED;
    }

    /** Returns the predefined class with this code, or {@link #UNKNOWN} if there is none. */
    public static ErrorClass ofCode(int code) {
        return code >= 0 && code < PREDEFINED.size() ? PREDEFINED.get(code) : UNKNOWN;
    }

    /** Returns a number below 128 that is the same on every rank. A program's own class has that of {@link #OTHER}. */
    public int code() {
        return code;
    }

    /** Returns the name, such as {@code TRUNCATE}. */
    public String name() {
        return name;
    }

    /** Returns a few words on what went wrong, as {@code MPI_Error_string} does. */
    public String description() {
        return description;
    }

    @Override
    public String toString() {
        return name;
    }
}
