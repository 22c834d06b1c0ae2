package mpi;

import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.op.Operator;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The constants of both dialects, and the calls that begin and end a program. A constant means what the MPI standard
 * says of its name, but its value is Tutti's own.
 *
 * <p>The {@code ERR_*} are the classes that {@link MPIException#getErrorClass} returns.
 */
public final class MPI {
    // The constants cannot move to a superclass: Scala sees no inherited statics, and reflection could not read them.

    // Wildcards and special ranks.

    /** The answer where there is no rank, index or count; also the color that joins no part of a split. */
    public static final int UNDEFINED = io.tutti.Group.UNDEFINED;

    /** The source that matches a message from any rank. */
    public static final int ANY_SOURCE = Communicator.ANY_SOURCE;

    /** The tag that matches a message with any tag. */
    public static final int ANY_TAG = Communicator.ANY_TAG;

    /** A peer that is nobody: a call that names it completes at once and moves nothing. */
    public static final int PROC_NULL = Communicator.PROC_NULL;

    /** What the root passes as the root of a collective on an {@link Intercomm}. */
    public static final int ROOT = Communicator.ROOT;

    // Thread levels.

    /** The thread level of a program with one thread. */
    public static final int THREAD_SINGLE = 0;

    /** The thread level at which only the main thread calls MPI. */
    public static final int THREAD_FUNNELED = 1;

    /** The thread level at which one thread at a time calls MPI. */
    public static final int THREAD_SERIALIZED = 2;

    /** The thread level at which any threads call MPI at once. */
    public static final int THREAD_MULTIPLE = 3;

    // Results of comparisons, and kinds of topology.

    /** A comparison found one communicator, or groups with the same ranks in the same order. */
    public static final int IDENT = 0;

    /** A comparison found two communicators with the same ranks in the same order. */
    public static final int CONGRUENT = 1;

    /** A comparison found the same ranks in another order. */
    public static final int SIMILAR = 2;

    /** A comparison found different ranks. */
    public static final int UNEQUAL = 3;

    /** The topology of a Cartesian grid. */
    public static final int CART = 1;

    /** The topology of a graph that every rank knows whole. */
    public static final int GRAPH = 2;

    /** The topology of a graph in which each rank knows its own edges. */
    public static final int DIST_GRAPH = 3;

    // Attribute keys.

    /** A key under which no attribute can be stored. */
    public static final int KEYVAL_INVALID = -1;

    /** The attribute of {@link #COMM_WORLD} with the largest tag. */
    public static final int TAG_UB = 0;

    /** The attribute of {@link #COMM_WORLD} with the rank of the host process, if there is one. */
    public static final int HOST = 1;

    /** The attribute of {@link #COMM_WORLD} with a rank that can do input and output. */
    public static final int IO = 2;

    /** The attribute of {@link #COMM_WORLD} that says whether the ranks' clocks agree. */
    public static final int WTIME_IS_GLOBAL = 3;

    /** The attribute of {@link #COMM_WORLD} for the number of this rank's program. It is always 0. */
    public static final int APPNUM = 4;

    /** The attribute of {@link #COMM_WORLD} with the largest error code in use. */
    public static final int LASTUSEDCODE = 5;

    /** The attribute of {@link #COMM_WORLD} with the number of ranks that can usefully run. */
    public static final int UNIVERSE_SIZE = 6;

    /** The attribute of a {@link Win} with the start of its local memory. */
    public static final int WIN_BASE = 7;

    /** The attribute of a {@link Win} with the size of its local memory. */
    public static final int WIN_SIZE = 8;

    /** The attribute of a {@link Win} with the unit of its displacements. */
    public static final int WIN_DISP_UNIT = 9;

    // Versions and limits.

    /** The major version of the MPI standard that this package follows. */
    public static final int VERSION = 3;

    /** The minor version of the MPI standard that this package follows. */
    public static final int SUBVERSION = 1;

    /** Has no effect. It is here for programs that name it. */
    public static final int NUM_OF_PROCESSORS = 4;

    /** The bytes that programs add to an attached buffer for each message. Tutti needs none of them. */
    public static final int BSEND_OVERHEAD = 128;

    /** The bytes that a send adds to a message, as far as a program must allow for them. */
    public static final int SEND_OVERHEAD = 0;

    /** The bytes that a receive adds to a message, as far as a program must allow for them. */
    public static final int RECV_OVERHEAD = 0;

    /** The length to allow for the name of a communicator, datatype or window. */
    public static final int MAX_OBJECT_NAME = 64;

    /** The length to allow for the name of a port. */
    public static final int MAX_PORT_NAME = 1024;

    /** The length to allow for the name of a file's data representation. */
    public static final int MAX_DATAREP_STRING = 128;

    /** The most characters in a key of an {@link Info}. */
    public static final int MAX_INFO_KEY = io.tutti.Info.MAX_KEY_LENGTH;

    /** The most characters in a value of an {@link Info}. */
    public static final int MAX_INFO_VAL = io.tutti.Info.MAX_VALUE_LENGTH;

    // Array layouts.

    /** The array order in which the last index varies fastest. No call of this package takes it. */
    public static final int ORDER_C = 0;

    /** The array order in which the first index varies fastest. No call of this package takes it. */
    public static final int ORDER_FORTRAN = 1;

    /** A dimension that is cut into one block for each rank. No call of this package takes it. */
    public static final int DISTRIBUTE_BLOCK = 0;

    /** A dimension whose blocks are dealt to the ranks in turn. No call of this package takes it. */
    public static final int DISTRIBUTE_CYCLIC = 1;

    /** A dimension that is not distributed. No call of this package takes it. */
    public static final int DISTRIBUTE_NONE = 2;

    /** The default block size of a distribution. No call of this package takes it. */
    public static final int DISTRIBUTE_DFLT_DARG = -1;

    // Files.

    /** Creates a {@link File} if it does not exist. */
    public static final int MODE_CREATE = 1;

    /** Opens a {@link File} for reading only. */
    public static final int MODE_RDONLY = 2;

    /** Opens a {@link File} for writing only. */
    public static final int MODE_WRONLY = 4;

    /** Opens a {@link File} for reading and writing. */
    public static final int MODE_RDWR = 8;

    /** Deletes a {@link File} when it is closed. */
    public static final int MODE_DELETE_ON_CLOSE = 16;

    /** Promises that nobody else has the {@link File} open. */
    public static final int MODE_UNIQUE_OPEN = 32;

    /** Makes it an error to create a {@link File} that exists. */
    public static final int MODE_EXCL = 64;

    /** Starts the pointers of a {@link File} at its end. */
    public static final int MODE_APPEND = 128;

    /** Promises that a {@link File} is accessed only in order. */
    public static final int MODE_SEQUENTIAL = 256;

    /** The displacement that starts a file's view at its shared pointer. */
    public static final int DISPLACEMENT_CURRENT = Integer.MIN_VALUE;

    /** Seeks from the start of a file's view. */
    public static final int SEEK_SET = 600;

    /** Seeks from where a file's pointer is. */
    public static final int SEEK_CUR = 602;

    /** Seeks from the end of a file. */
    public static final int SEEK_END = 604;

    // Windows.

    /** Asserts that the matching call on a {@link Win} has been made, or that no lock conflicts. */
    public static final int MODE_NOCHECK = 1;

    /** Asserts that a fence completes no access to the {@link Win}. */
    public static final int MODE_NOPRECEDE = 2;

    /** Asserts that no rank writes to this part of the {@link Win} until the next synchronization. */
    public static final int MODE_NOPUT = 4;

    /** Asserts that this rank has not stored into its part of the {@link Win} since the last synchronization. */
    public static final int MODE_NOSTORE = 8;

    /** Asserts that no access to the {@link Win} follows a fence. */
    public static final int MODE_NOSUCCEED = 16;

    /** A lock on a part of a {@link Win} that one rank holds at a time. */
    public static final int LOCK_EXCLUSIVE = 1;

    /** A lock on a part of a {@link Win} that several ranks may hold at once. */
    public static final int LOCK_SHARED = 2;

    // Error classes, with the codes of Tutti's ErrorClass.

    /** The error class of a call that has not failed. */
    public static final int SUCCESS = 0;

    /** A buffer is missing, too small or of the wrong kind. */
    public static final int ERR_BUFFER = 1;

    /** A count is out of range. */
    public static final int ERR_COUNT = 2;

    /** A datatype is unusable, or does not match the data. */
    public static final int ERR_TYPE = 3;

    /** A tag is out of range. */
    public static final int ERR_TAG = 4;

    /** A communicator is null, freed or of the wrong kind. */
    public static final int ERR_COMM = 5;

    /** A rank is not in its communicator or group. */
    public static final int ERR_RANK = 6;

    /** A request is not in a state that allows the call. */
    public static final int ERR_REQUEST = 7;

    /** A root is not in its communicator. */
    public static final int ERR_ROOT = 8;

    /** A group is null, freed or unsuitable. */
    public static final int ERR_GROUP = 9;

    /** An operator is unusable, or not defined for the datatype. */
    public static final int ERR_OP = 10;

    /** A communicator lacks the topology that the call needs. */
    public static final int ERR_TOPOLOGY = 11;

    /** The dimensions of a grid are impossible. */
    public static final int ERR_DIMS = 12;

    /** An argument is wrong in a way that no other class names. */
    public static final int ERR_ARG = 13;

    /** The cause of the error is not known. */
    public static final int ERR_UNKNOWN = 14;

    /** A message is longer than the receive that it matched. */
    public static final int ERR_TRUNCATE = 15;

    /** The cause of the error is known, and has no class of its own. */
    public static final int ERR_OTHER = 16;

    /** The library itself has failed. */
    public static final int ERR_INTERN = 17;

    /** One of several requests has failed, and its {@link Status} says how. */
    public static final int ERR_IN_STATUS = 18;

    /** A request has neither completed nor failed. */
    public static final int ERR_PENDING = 19;

    /** The permissions of a file forbid the access. */
    public static final int ERR_ACCESS = 20;

    /** The modes for opening a file do not go together. */
    public static final int ERR_AMODE = 21;

    /** An assertion for a window is not valid. */
    public static final int ERR_ASSERT = 22;

    /** The name of a file is not valid. */
    public static final int ERR_BAD_FILE = 23;

    /** The base of a window's memory is not valid. */
    public static final int ERR_BASE = 24;

    /** Data cannot be converted to or from a file's representation. */
    public static final int ERR_CONVERSION = 25;

    /** A displacement is out of range. */
    public static final int ERR_DISP = 26;

    /** A data representation of that name exists already. */
    public static final int ERR_DUP_DATAREP = 27;

    /** A file that was to be created exists. */
    public static final int ERR_FILE_EXISTS = 29;

    /** A file is open elsewhere. */
    public static final int ERR_FILE_IN_USE = 30;

    /** A {@link File} is null or closed. */
    public static final int ERR_FILE = 31;

    /** A key for an {@link Info} is empty or too long. */
    public static final int ERR_INFO_KEY = 32;

    /** An {@link Info} does not have the key. */
    public static final int ERR_INFO_NOKEY = 33;

    /** A value for an {@link Info} is too long. */
    public static final int ERR_INFO_VALUE = 34;

    /** An {@link Info} is null or freed. */
    public static final int ERR_INFO = 35;

    /** Reading or writing a file has failed for a cause that no other class names. */
    public static final int ERR_IO = 36;

    /** The key of an attribute is not valid. */
    public static final int ERR_KEYVAL = 37;

    /** The kind of a lock is neither {@link #LOCK_EXCLUSIVE} nor {@link #LOCK_SHARED}. */
    public static final int ERR_LOCKTYPE = 38;

    /** No port is published under the name. */
    public static final int ERR_NAME = 39;

    /** Memory has run out. */
    public static final int ERR_NO_MEM = 40;

    /** The ranks disagree on an argument that must be the same on all. */
    public static final int ERR_NOT_SAME = 41;

    /** The file system is full. */
    public static final int ERR_NO_SPACE = 42;

    /** A file does not exist. */
    public static final int ERR_NO_SUCH_FILE = 43;

    /** A port is not valid, or does not answer. */
    public static final int ERR_PORT = 44;

    /** A rank that the call needs has ended. */
    public static final int ERR_PROC_ABORTED = 45;

    /** The user's quota on the file system is used up. */
    public static final int ERR_QUOTA = 48;

    /** A file or its file system cannot be written. */
    public static final int ERR_READ_ONLY = 49;

    /** Accesses to a window conflict. */
    public static final int ERR_RMA_CONFLICT = 52;

    /** A call on a window is outside the epoch that it needs. */
    public static final int ERR_RMA_SYNC = 56;

    /** A name cannot be published or withdrawn. */
    public static final int ERR_SERVICE = 57;

    /** A size is out of range. */
    public static final int ERR_SIZE = 59;

    /** Ranks could not be spawned. */
    public static final int ERR_SPAWN = 60;

    /** A file's data representation is not known. */
    public static final int ERR_UNSUPPORTED_DATAREP = 61;

    /** The call is not possible on this object. */
    public static final int ERR_UNSUPPORTED_OPERATION = 62;

    /** A {@link Win} is null or freed. */
    public static final int ERR_WIN = 64;

    /** The system lacks a resource. */
    public static final int ERR_SYSRESOURCE = 126;

    /** No predefined error class is larger. */
    public static final int ERR_LASTCODE = 127;

    // Datatypes.

    /** The datatype of {@code byte}. */
    public static final Datatype BYTE = Datatype.basic(Base.BYTE);

    /** The datatype of {@code char}. */
    public static final Datatype CHAR = Datatype.basic(Base.CHAR);

    /** The datatype of {@code short}. */
    public static final Datatype SHORT = Datatype.basic(Base.SHORT);

    /** The datatype of {@code boolean}. */
    public static final Datatype BOOLEAN = Datatype.basic(Base.BOOLEAN);

    /** The datatype of {@code int}. */
    public static final Datatype INT = Datatype.basic(Base.INT);

    /** The datatype of {@code long}. */
    public static final Datatype LONG = Datatype.basic(Base.LONG);

    /** The datatype of {@code float}. */
    public static final Datatype FLOAT = Datatype.basic(Base.FLOAT);

    /** The datatype of {@code double}. */
    public static final Datatype DOUBLE = Datatype.basic(Base.DOUBLE);

    /** The bytes that packing makes. */
    public static final Datatype PACKED = Datatype.basic(Base.PACKED);

    /** Holds no data, and fixes the lower bound of a {@link Datatype#Struct}. */
    public static final Datatype LB = Datatype.basic(Base.LB);

    /** Holds no data, and fixes the upper bound of a {@link Datatype#Struct}. */
    public static final Datatype UB = Datatype.basic(Base.UB);

    /** A serializable object. */
    public static final Datatype OBJECT = Datatype.basic(Base.OBJECT);

    /** A complex number as two {@code float}s, the real part first. */
    public static final Datatype FLOAT_COMPLEX = Datatype.pair(io.tutti.buffer.Datatype.FLOAT_COMPLEX);

    /** A complex number as two {@code double}s, the real part first. */
    public static final Datatype DOUBLE_COMPLEX = Datatype.pair(io.tutti.buffer.Datatype.DOUBLE_COMPLEX);

    /** A value and an index, both {@code short}, for {@link #MINLOC} and {@link #MAXLOC}. */
    public static final Datatype SHORT2 = Datatype.pair(io.tutti.buffer.Datatype.SHORT2);

    /** A value and an index, both {@code int}, for {@link #MINLOC} and {@link #MAXLOC}. */
    public static final Datatype INT2 = Datatype.pair(io.tutti.buffer.Datatype.INT2);

    /** A value and an index, both {@code long}, for {@link #MINLOC} and {@link #MAXLOC}. */
    public static final Datatype LONG2 = Datatype.pair(io.tutti.buffer.Datatype.LONG2);

    /** A value and an index, both {@code float}, for {@link #MINLOC} and {@link #MAXLOC}. */
    public static final Datatype FLOAT2 = Datatype.pair(io.tutti.buffer.Datatype.FLOAT2);

    /** A value and an index, both {@code double}, for {@link #MINLOC} and {@link #MAXLOC}. */
    public static final Datatype DOUBLE2 = Datatype.pair(io.tutti.buffer.Datatype.DOUBLE2);

    /** A {@code short} value and an {@code int} index, for {@link #MINLOC} and {@link #MAXLOC}. */
    public static final Datatype SHORT_INT = Datatype.pair(io.tutti.buffer.Datatype.SHORT_INT);

    /** A {@code long} value and an {@code int} index, for {@link #MINLOC} and {@link #MAXLOC}. */
    public static final Datatype LONG_INT = Datatype.pair(io.tutti.buffer.Datatype.LONG_INT);

    /** A {@code float} value and an {@code int} index, for {@link #MINLOC} and {@link #MAXLOC}. */
    public static final Datatype FLOAT_INT = Datatype.pair(io.tutti.buffer.Datatype.FLOAT_INT);

    /** A {@code double} value and an {@code int} index, for {@link #MINLOC} and {@link #MAXLOC}. */
    public static final Datatype DOUBLE_INT = Datatype.pair(io.tutti.buffer.Datatype.DOUBLE_INT);

    /** The handle of no datatype. */
    public static final Datatype DATATYPE_NULL = Datatype.basic(Base.NULL);

    /** Another name for {@link #DATATYPE_NULL}. */
    public static final Datatype NULL = DATATYPE_NULL;

    // The layouts of pairs in bytes.

    /** Reads and writes the pairs of {@link #INT2} in bytes. */
    public static final Int2 int2 = new Int2();

    /** Reads and writes the pairs of {@link #SHORT_INT} in bytes. */
    public static final ShortInt shortInt = new ShortInt();

    /** Reads and writes the pairs of {@link #LONG_INT} in bytes. */
    public static final LongInt longInt = new LongInt();

    /** Reads and writes the pairs of {@link #FLOAT_INT} in bytes. */
    public static final FloatInt floatInt = new FloatInt();

    /** Reads and writes the pairs of {@link #DOUBLE_INT} in bytes. */
    public static final DoubleInt doubleInt = new DoubleInt();

    // Operators.

    /** Reduces to the largest value. */
    public static final Op MAX = new Op(Operator.MAX);

    /** Reduces to the smallest value. */
    public static final Op MIN = new Op(Operator.MIN);

    /** Reduces to the sum. */
    public static final Op SUM = new Op(Operator.SUM);

    /** Reduces to the product. */
    public static final Op PROD = new Op(Operator.PROD);

    /** Reduces with logical AND. */
    public static final Op LAND = new Op(Operator.LAND);

    /** Reduces with bitwise AND. */
    public static final Op BAND = new Op(Operator.BAND);

    /** Reduces with logical OR. */
    public static final Op LOR = new Op(Operator.LOR);

    /** Reduces with bitwise OR. */
    public static final Op BOR = new Op(Operator.BOR);

    /** Reduces with logical exclusive OR. */
    public static final Op LXOR = new Op(Operator.LXOR);

    /** Reduces with bitwise exclusive OR. */
    public static final Op BXOR = new Op(Operator.BXOR);

    /** Reduces pairs of a value and an index to the smallest value, with its lowest index. */
    public static final Op MINLOC = new Op(Operator.MINLOC);

    /** Reduces pairs of a value and an index to the largest value, with its lowest index. */
    public static final Op MAXLOC = new Op(Operator.MAXLOC);

    /** In an accumulate on a {@link Win}, stores the new value. */
    public static final Op REPLACE = new Op(Operator.REPLACE);

    /** In an accumulate on a {@link Win}, leaves the value as it is. */
    public static final Op NO_OP = new Op(Operator.NO_OP);

    // Error handlers, and the other predefined handles.

    /** The handler under which an error ends the job. */
    public static final Errhandler ERRORS_ARE_FATAL = Errhandler.FATAL;

    /** The handler under which an error aborts the communicator, which ends the job. */
    public static final Errhandler ERRORS_ABORT = Errhandler.ABORT;

    /** The handler under which an error is thrown as an {@link MPIException}. */
    public static final Errhandler ERRORS_RETURN = Errhandler.RETURN;

    /** The communicator of all ranks of the job. */
    public static final Intracomm COMM_WORLD = new Intracomm(null);

    /** The communicator of this rank alone. */
    public static final Intracomm COMM_SELF = new Intracomm(null);

    /** The handle of no communicator. */
    public static final Comm COMM_NULL = new Intracomm(null);

    /** The group without ranks. */
    public static final Group GROUP_EMPTY = new Group(null, true);

    /** The handle of no group. */
    public static final Group GROUP_NULL = new Group(null, true);

    /** The hints that describe how the job was started. */
    public static final Info INFO_ENV = new Info(io.tutti.Info.EMPTY);

    /** Stands for no hints. */
    public static final Info INFO_NULL = new Info(null);

    /** The handle of no request. Waiting for it returns at once. */
    public static final Request REQUEST_NULL = new Request(COMM_WORLD, null, null);

    /** The status of no message. */
    public static final Status EMPTY_STATUS = new Status();

    private MPI() {}

    /** Joins the job, and returns the program's own arguments. */
    public static String[] Init(String[] args) {
        return Job.join(args, THREAD_MULTIPLE);
    }

    /** Joins the job, and returns the level asked for. Whatever it is, any thread may make any call. */
    public static int InitThread(String[] args, int required) {
        Job.join(args, required);
        return queryThread();
    }

    /** Same as {@link #Init}. */
    public static String[] initThread(int required, int provided, String[] argv) {
        return Init(argv);
    }

    /** Waits for all ranks, and leaves the job. */
    public static void Finalize() {
        Job.leave();
    }

    /** Returns whether {@link #Init} has run, even if {@link #Finalize} has too. */
    public static boolean isInitialized() {
        return Job.isRunning() || Job.hasEnded();
    }

    /** Returns whether {@link #Init} has run and {@link #Finalize} has not. */
    public static boolean Initialized() {
        return Job.isRunning();
    }

    /** Returns whether {@link #Finalize} has run. */
    public static boolean isFinalized() {
        return Job.hasEnded();
    }

    /** Returns the level that {@link #InitThread} gave, or else {@link #THREAD_MULTIPLE}. */
    public static int queryThread() {
        return Job.threadLevel();
    }

    /** Returns whether this thread called {@link #Init}. */
    public static boolean isThreadMain() {
        return Job.mpi().isMainThread();
    }

    /** Same as {@link #isThreadMain}. */
    public static boolean isMainThread() {
        return isThreadMain();
    }

    /** Returns the seconds since some fixed moment. */
    public static double wtime() {
        Job.check();
        return Wtime();
    }

    /** Like {@link #wtime}, at any time. */
    public static double Wtime() {
        return Job.nanos() * Wtick();
    }

    /** Returns the unit of {@link #wtime}, in seconds. */
    public static double wtick() {
        return Job.mpi().tick();
    }

    /** Like {@link #wtick}, at any time. */
    public static double Wtick() {
        return 1e-9;
    }

    /** Returns the version of MPI that this package follows. */
    public static Version getVersion() {
        return new Version();
    }

    /** Returns the name and release of the library. */
    public static String getLibVersion() {
        return Mpi.libraryVersion();
    }

    /** Returns the name of this rank's machine. */
    public static String getProcessorName() {
        return Job.mpi().processorName();
    }

    /** Like {@link #getProcessorName}, also after {@link #Finalize}. */
    public static String Get_processor_name() {
        return Job.lastMpi().processorName();
    }

    /** Keeps an array for {@link #detachBuffer}. Buffered sends use Tutti's own space, whatever its size. */
    public static void attachBuffer(byte[] buffer) {
        Job.attach(buffer);
    }

    /** Same as {@link #attachBuffer}. */
    public static void Buffer_attach(byte[] buffer) {
        Job.attach(buffer);
    }

    /** Like {@link #attachBuffer}, but there is no array to give back. */
    public static void Buffer_attach(ByteBuffer userBuffer) {
        Job.attach(null);
    }

    /** Waits for all buffered sends, and returns the attached array, if any. */
    public static byte @Nullable [] detachBuffer() {
        return Job.detach();
    }

    /** Same as {@link #detachBuffer}. */
    public static byte @Nullable [] Buffer_detach() {
        return Job.detach();
    }

    /** Sets the error handler of {@link #COMM_WORLD}. */
    public static void Errorhandler_set(Errhandler errhandler) {
        COMM_WORLD.setErrhandler(errhandler);
    }

    /** Returns the error handler of {@link #COMM_WORLD}. */
    public static Errhandler Errorhandler_get() {
        return COMM_WORLD.getErrhandler();
    }

    /** Does nothing, as MPI prescribes where no profiler listens. */
    public static void pControl(int level, @Nullable Object obj) {}

    /** Returns a zeroed, direct buffer in native order. */
    public static ByteBuffer newByteBuffer(int capacity) {
        return ByteBuffer.allocateDirect(capacity).order(ByteOrder.nativeOrder());
    }

    /** Returns a zeroed, direct buffer in native order. */
    public static CharBuffer newCharBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Character.BYTES)).asCharBuffer();
    }

    /** Returns a zeroed, direct buffer in native order. */
    public static ShortBuffer newShortBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Short.BYTES)).asShortBuffer();
    }

    /** Returns a zeroed, direct buffer in native order. */
    public static IntBuffer newIntBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Integer.BYTES)).asIntBuffer();
    }

    /** Returns a zeroed, direct buffer in native order. */
    public static LongBuffer newLongBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Long.BYTES)).asLongBuffer();
    }

    /** Returns a zeroed, direct buffer in native order. */
    public static FloatBuffer newFloatBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Float.BYTES)).asFloatBuffer();
    }

    /** Returns a zeroed, direct buffer in native order. */
    public static DoubleBuffer newDoubleBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Double.BYTES)).asDoubleBuffer();
    }

    /** Returns a view from an element to the capacity, and moves the position there. */
    public static ByteBuffer slice(ByteBuffer buf, int offset) {
        return buf.clear().position(offset).slice().order(ByteOrder.nativeOrder());
    }

    /** Returns a view from an element to the end. */
    public static ByteBuffer slice(byte[] buf, int offset) {
        return slice(ByteBuffer.wrap(buf), offset);
    }

    /** Returns a view from an element to the capacity, and moves the position there. */
    public static CharBuffer slice(CharBuffer buf, int offset) {
        return buf.clear().position(offset).slice();
    }

    /** Returns a view from an element to the end. */
    public static CharBuffer slice(char[] buf, int offset) {
        return slice(CharBuffer.wrap(buf), offset);
    }

    /** Returns a view from an element to the capacity, and moves the position there. */
    public static ShortBuffer slice(ShortBuffer buf, int offset) {
        return buf.clear().position(offset).slice();
    }

    /** Returns a view from an element to the end. */
    public static ShortBuffer slice(short[] buf, int offset) {
        return slice(ShortBuffer.wrap(buf), offset);
    }

    /** Returns a view from an element to the capacity, and moves the position there. */
    public static IntBuffer slice(IntBuffer buf, int offset) {
        return buf.clear().position(offset).slice();
    }

    /** Returns a view from an element to the end. */
    public static IntBuffer slice(int[] buf, int offset) {
        return slice(IntBuffer.wrap(buf), offset);
    }

    /** Returns a view from an element to the capacity, and moves the position there. */
    public static LongBuffer slice(LongBuffer buf, int offset) {
        return buf.clear().position(offset).slice();
    }

    /** Returns a view from an element to the end. */
    public static LongBuffer slice(long[] buf, int offset) {
        return slice(LongBuffer.wrap(buf), offset);
    }

    /** Returns a view from an element to the capacity, and moves the position there. */
    public static FloatBuffer slice(FloatBuffer buf, int offset) {
        return buf.clear().position(offset).slice();
    }

    /** Returns a view from an element to the end. */
    public static FloatBuffer slice(float[] buf, int offset) {
        return slice(FloatBuffer.wrap(buf), offset);
    }

    /** Returns a view from an element to the capacity, and moves the position there. */
    public static DoubleBuffer slice(DoubleBuffer buf, int offset) {
        return buf.clear().position(offset).slice();
    }

    /** Returns a view from an element to the end. */
    public static DoubleBuffer slice(double[] buf, int offset) {
        return slice(DoubleBuffer.wrap(buf), offset);
    }
}
