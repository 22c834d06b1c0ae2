package io.tutti.error;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * A kind of error: one of MPI's, named without its {@code MPI_ERR_} prefix, or one that the program {@linkplain #define
 * defines}. Classes are compared by identity.
 */
public final class ErrorClass {
    /** Filled by the constants below, and never changed afterwards. */
    private static final List<ErrorClass> PREDEFINED = new ArrayList<>();

    /** No error. */
    public static final ErrorClass SUCCESS = predefine(0, "SUCCESS", "no error");

    /** A buffer is null, read-only, out of bounds or overlaps another, or a buffered send has no room. */
    public static final ErrorClass BUFFER = predefine(1, "BUFFER", "invalid buffer");

    /** A count is negative or does not fit the other arguments. */
    public static final ErrorClass COUNT = predefine(2, "COUNT", "invalid count");

    /** A datatype does not suit its memory or its message, or the class of an object is refused. */
    public static final ErrorClass TYPE = predefine(3, "TYPE", "invalid datatype");

    /** A tag is negative. */
    public static final ErrorClass TAG = predefine(4, "TAG", "invalid tag");

    /** A communicator is closed, or of the wrong kind for the call. */
    public static final ErrorClass COMM = predefine(5, "COMM", "invalid communicator");

    /** A rank is out of range. */
    public static final ErrorClass RANK = predefine(6, "RANK", "invalid rank");

    /** A request or a claimed message is in the wrong state for the call. */
    public static final ErrorClass REQUEST = predefine(7, "REQUEST", "invalid request");

    /** The root of a collective is out of range. */
    public static final ErrorClass ROOT = predefine(8, "ROOT", "invalid root");

    /** A group has processes that the call cannot take. */
    public static final ErrorClass GROUP = predefine(9, "GROUP", "invalid group");

    /** An operator does not apply to the datatype or the call, or has thrown. */
    public static final ErrorClass OP = predefine(10, "OP", "invalid operator");

    /** A graph is malformed, or the communicator has no topology. */
    public static final ErrorClass TOPOLOGY = predefine(11, "TOPOLOGY", "invalid topology");

    /** The extents or dimensions of a grid are wrong. */
    public static final ErrorClass DIMS = predefine(12, "DIMS", "invalid dimensions");

    /** An argument is wrong in a way that has no class of its own. */
    public static final ErrorClass ARG = predefine(13, "ARG", "invalid argument");

    /** What {@link #ofCode} makes of a code that it does not know. */
    public static final ErrorClass UNKNOWN = predefine(14, "UNKNOWN", "unknown error");

    /** A message is longer than the buffer that receives it. */
    public static final ErrorClass TRUNCATE = predefine(15, "TRUNCATE", "message longer than its receive buffer");

    /** A failure that has no class of its own, such as an interrupt. */
    public static final ErrorClass OTHER = predefine(16, "OTHER", "error of no other class");

    /** A fault within Tutti. */
    public static final ErrorClass INTERN = predefine(17, "INTERN", "internal error");

    /** One of several requests has failed. Tutti throws that request's own error instead. */
    public static final ErrorClass IN_STATUS = predefine(18, "IN_STATUS", "the error is in a status");

    /** An operation has neither failed nor ended. */
    public static final ErrorClass PENDING = predefine(19, "PENDING", "request still pending");

    /** A file's permissions or modes forbid the access. */
    public static final ErrorClass ACCESS = predefine(20, "ACCESS", "permission denied");

    /** The modes of a file do not go together. */
    public static final ErrorClass AMODE = predefine(21, "AMODE", "invalid access mode");

    /** A window's call does not take the assertion. */
    public static final ErrorClass ASSERT = predefine(22, "ASSERT", "invalid assertion");

    /** A path cannot name a file. */
    public static final ErrorClass BAD_FILE = predefine(23, "BAD_FILE", "invalid file name");

    /** Memory is not that of the window. */
    public static final ErrorClass BASE = predefine(24, "BASE", "invalid base address");

    /** A data representation has thrown. */
    public static final ErrorClass CONVERSION = predefine(25, "CONVERSION", "data conversion failed");

    /** A displacement in a window, or its unit, is out of range. */
    public static final ErrorClass DISP = predefine(26, "DISP", "invalid displacement");

    /** A data representation is registered twice. Tutti registers none. */
    public static final ErrorClass DUP_DATAREP = predefine(27, "DUP_DATAREP", "data representation already defined");

    /** An error handler is null. */
    public static final ErrorClass ERRHANDLER = predefine(28, "ERRHANDLER", "invalid error handler");

    /** A file that was to be new exists. */
    public static final ErrorClass FILE_EXISTS = predefine(29, "FILE_EXISTS", "file exists");

    /** A file is busy. */
    public static final ErrorClass FILE_IN_USE = predefine(30, "FILE_IN_USE", "file in use");

    /** A file is closed. */
    public static final ErrorClass FILE = predefine(31, "FILE", "invalid file handle");

    /** The key of a hint is empty or too long. */
    public static final ErrorClass INFO_KEY = predefine(32, "INFO_KEY", "invalid info key");

    /** There is no hint with the key. */
    public static final ErrorClass INFO_NOKEY = predefine(33, "INFO_NOKEY", "no such info key");

    /** The value of a hint is too long, or not what its key takes. */
    public static final ErrorClass INFO_VALUE = predefine(34, "INFO_VALUE", "invalid info value");

    /** Hints are null. */
    public static final ErrorClass INFO = predefine(35, "INFO", "invalid info");

    /** Reading or writing has failed in a way that has no class of its own. */
    public static final ErrorClass IO = predefine(36, "IO", "input or output failed");

    /** The key of an attribute is not valid. */
    public static final ErrorClass KEYVAL = predefine(37, "KEYVAL", "invalid attribute key");

    /** A lock is neither shared nor exclusive. */
    public static final ErrorClass LOCKTYPE = predefine(38, "LOCKTYPE", "invalid lock type");

    /** The name of a service cannot be looked up. */
    public static final ErrorClass NAME = predefine(39, "NAME", "no such service name");

    /** There is not enough memory, or shared memory. */
    public static final ErrorClass NO_MEM = predefine(40, "NO_MEM", "out of memory");

    /** Ranks disagree on a collective call, or on what they must all have alike. */
    public static final ErrorClass NOT_SAME = predefine(41, "NOT_SAME", "ranks disagree on a collective call");

    /** The storage device is full. */
    public static final ErrorClass NO_SPACE = predefine(42, "NO_SPACE", "no space left");

    /** A file or its directory does not exist. */
    public static final ErrorClass NO_SUCH_FILE = predefine(43, "NO_SUCH_FILE", "no such file");

    /** A port cannot be opened or reached. */
    public static final ErrorClass PORT = predefine(44, "PORT", "invalid port name");

    /** The job has ended, as when a rank aborts it. */
    public static final ErrorClass PROC_ABORTED = predefine(45, "PROC_ABORTED", "a peer aborted");

    /** A rank that the call needs has failed or closed. */
    public static final ErrorClass PROC_FAILED = predefine(46, "PROC_FAILED", "a peer failed");

    /** A possible sender has failed. Tutti reports that as {@link #PROC_FAILED}. */
    public static final ErrorClass PROC_FAILED_PENDING =
            predefine(47, "PROC_FAILED_PENDING", "a possible sender failed");

    /** The user's disk quota is used up. */
    public static final ErrorClass QUOTA = predefine(48, "QUOTA", "quota exceeded");

    /** A file or its file system is for reading only. */
    public static final ErrorClass READ_ONLY = predefine(49, "READ_ONLY", "read-only file or file system");

    /** A rank has revoked the communicator. */
    public static final ErrorClass REVOKED = predefine(50, "REVOKED", "communicator revoked");

    /** Memory cannot be attached to a window, or detached from it. */
    public static final ErrorClass RMA_ATTACH = predefine(51, "RMA_ATTACH", "memory cannot be attached");

    /** Accesses to a window conflict. Tutti does not look for that. */
    public static final ErrorClass RMA_CONFLICT = predefine(52, "RMA_CONFLICT", "conflicting accesses to a window");

    /** The flavor of a window does not allow the call. */
    public static final ErrorClass RMA_FLAVOR = predefine(53, "RMA_FLAVOR", "wrong flavor of window");

    /** An access lies outside the target's part of a window. */
    public static final ErrorClass RMA_RANGE = predefine(54, "RMA_RANGE", "access outside the window");

    /** The ranks of a shared window are not on one node. */
    public static final ErrorClass RMA_SHARED = predefine(55, "RMA_SHARED", "memory cannot be shared");

    /** An access has no epoch, or the calls that open and end epochs do not pair up. */
    public static final ErrorClass RMA_SYNC = predefine(56, "RMA_SYNC", "access outside an epoch");

    /** The name of a service cannot be published or withdrawn. */
    public static final ErrorClass SERVICE = predefine(57, "SERVICE", "invalid service name");

    /** A session is closed. */
    public static final ErrorClass SESSION = predefine(58, "SESSION", "invalid session");

    /** The size of a window is out of range. */
    public static final ErrorClass SIZE = predefine(59, "SIZE", "invalid size");

    /** The ranks of another job could not be started. */
    public static final ErrorClass SPAWN = predefine(60, "SPAWN", "processes could not be started");

    /** No data representation has the name. */
    public static final ErrorClass UNSUPPORTED_DATAREP =
            predefine(61, "UNSUPPORTED_DATAREP", "unsupported data representation");

    /** The handle does not offer the call, as a sequential file offers no seek. */
    public static final ErrorClass UNSUPPORTED_OPERATION =
            predefine(62, "UNSUPPORTED_OPERATION", "unsupported operation");

    /** A value is past a limit of size or nesting. */
    public static final ErrorClass VALUE_TOO_LARGE = predefine(63, "VALUE_TOO_LARGE", "value too large to store");

    /** A window is closed. */
    public static final ErrorClass WIN = predefine(64, "WIN", "invalid window");

    private final int code;
    private final String name;
    private final String description;

    private ErrorClass(int code, String name, String description) {
        this.code = code;
        this.name = Objects.requireNonNull(name, "name");
        this.description = Objects.requireNonNull(description, "description");
    }

    private static ErrorClass predefine(int code, String name, String description) {
        PREDEFINED.add(code, new ErrorClass(code, name, description));
        return PREDEFINED.get(code);
    }

    /** Returns a new class, distinct from every other. It is registered nowhere: keep it in a constant. */
    public static ErrorClass define(String name, String description) {
        return new ErrorClass(OTHER.code, name, description);
    }

    /** Returns MPI's classes, each at the index of its code. */
    public static List<ErrorClass> predefined() {
        return List.copyOf(PREDEFINED);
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
