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
 * <ul>
 *   <li>{@code ERR_*} are the classes that {@link MPIException#getErrorClass} returns.
 *   <li>{@code TAG_UB} to {@code UNIVERSE_SIZE} are keys of attributes of {@link #COMM_WORLD}, and {@code WIN_*} of a
 *       {@link Win}.
 *   <li>{@code MODE_NO*} are bits of the assertions of a {@link Win}, and the other {@code MODE_*} of the mode of a
 *       {@link File}.
 *   <li>{@code SHORT2} to {@code DOUBLE_INT} are pairs of a value and an index, for {@link #MINLOC} and
 *       {@link #MAXLOC}. {@code int2} to {@code doubleInt} read and write such pairs in bytes.
 *   <li>{@code OBJECT} is the datatype of serialisable objects. {@code LB} and {@code UB} fix the bounds of a
 *       {@link Datatype#Struct}.
 *   <li>{@code *_OVERHEAD}, {@code ORDER_*}, {@code DISTRIBUTE_*} and {@code NUM_OF_PROCESSORS} are there for programs
 *       that name them, and have no effect.
 * </ul>
 */
public final class MPI {
    // The constants cannot move to a superclass: Scala sees no inherited statics, and reflection could not read them.

    // Wildcards and special ranks.
    public static final int UNDEFINED = io.tutti.Group.UNDEFINED;
    public static final int ANY_SOURCE = Communicator.ANY_SOURCE;
    public static final int ANY_TAG = Communicator.ANY_TAG;
    public static final int PROC_NULL = Communicator.PROC_NULL;
    public static final int ROOT = Communicator.ROOT;

    // Thread levels.
    public static final int THREAD_SINGLE = 0;
    public static final int THREAD_FUNNELED = 1;
    public static final int THREAD_SERIALIZED = 2;
    public static final int THREAD_MULTIPLE = 3;

    // Results of comparisons, and kinds of topology.
    public static final int IDENT = 0;
    public static final int CONGRUENT = 1;
    public static final int SIMILAR = 2;
    public static final int UNEQUAL = 3;
    public static final int CART = 1;
    public static final int GRAPH = 2;
    public static final int DIST_GRAPH = 3;

    // Attribute keys.
    public static final int KEYVAL_INVALID = -1;
    public static final int TAG_UB = 0;
    public static final int HOST = 1;
    public static final int IO = 2;
    public static final int WTIME_IS_GLOBAL = 3;
    public static final int APPNUM = 4;
    public static final int LASTUSEDCODE = 5;
    public static final int UNIVERSE_SIZE = 6;
    public static final int WIN_BASE = 7;
    public static final int WIN_SIZE = 8;
    public static final int WIN_DISP_UNIT = 9;

    // Versions and limits.
    public static final int VERSION = 3;
    public static final int SUBVERSION = 1;
    public static final int NUM_OF_PROCESSORS = 4;
    public static final int BSEND_OVERHEAD = 128;
    public static final int SEND_OVERHEAD = 0;
    public static final int RECV_OVERHEAD = 0;
    public static final int MAX_OBJECT_NAME = 64;
    public static final int MAX_PORT_NAME = 1024;
    public static final int MAX_DATAREP_STRING = 128;
    public static final int MAX_INFO_KEY = io.tutti.Info.MAX_KEY_LENGTH;
    public static final int MAX_INFO_VAL = io.tutti.Info.MAX_VALUE_LENGTH;

    // Array layouts.
    public static final int ORDER_C = 0;
    public static final int ORDER_FORTRAN = 1;
    public static final int DISTRIBUTE_BLOCK = 0;
    public static final int DISTRIBUTE_CYCLIC = 1;
    public static final int DISTRIBUTE_NONE = 2;
    public static final int DISTRIBUTE_DFLT_DARG = -1;

    // Files.
    public static final int MODE_CREATE = 1;
    public static final int MODE_RDONLY = 2;
    public static final int MODE_WRONLY = 4;
    public static final int MODE_RDWR = 8;
    public static final int MODE_DELETE_ON_CLOSE = 16;
    public static final int MODE_UNIQUE_OPEN = 32;
    public static final int MODE_EXCL = 64;
    public static final int MODE_APPEND = 128;
    public static final int MODE_SEQUENTIAL = 256;
    public static final int DISPLACEMENT_CURRENT = Integer.MIN_VALUE;
    public static final int SEEK_SET = 600;
    public static final int SEEK_CUR = 602;
    public static final int SEEK_END = 604;

    // Windows.
    public static final int MODE_NOCHECK = 1;
    public static final int MODE_NOPRECEDE = 2;
    public static final int MODE_NOPUT = 4;
    public static final int MODE_NOSTORE = 8;
    public static final int MODE_NOSUCCEED = 16;
    public static final int LOCK_EXCLUSIVE = 1;
    public static final int LOCK_SHARED = 2;

    // Error classes, with the codes of Tutti's ErrorClass.
    public static final int SUCCESS = 0;
    public static final int ERR_BUFFER = 1;
    public static final int ERR_COUNT = 2;
    public static final int ERR_TYPE = 3;
    public static final int ERR_TAG = 4;
    public static final int ERR_COMM = 5;
    public static final int ERR_RANK = 6;
    public static final int ERR_REQUEST = 7;
    public static final int ERR_ROOT = 8;
    public static final int ERR_GROUP = 9;
    public static final int ERR_OP = 10;
    public static final int ERR_TOPOLOGY = 11;
    public static final int ERR_DIMS = 12;
    public static final int ERR_ARG = 13;
    public static final int ERR_UNKNOWN = 14;
    public static final int ERR_TRUNCATE = 15;
    public static final int ERR_OTHER = 16;
    public static final int ERR_INTERN = 17;
    public static final int ERR_IN_STATUS = 18;
    public static final int ERR_PENDING = 19;
    public static final int ERR_ACCESS = 20;
    public static final int ERR_AMODE = 21;
    public static final int ERR_ASSERT = 22;
    public static final int ERR_BAD_FILE = 23;
    public static final int ERR_BASE = 24;
    public static final int ERR_CONVERSION = 25;
    public static final int ERR_DISP = 26;
    public static final int ERR_DUP_DATAREP = 27;
    public static final int ERR_FILE_EXISTS = 29;
    public static final int ERR_FILE_IN_USE = 30;
    public static final int ERR_FILE = 31;
    public static final int ERR_INFO_KEY = 32;
    public static final int ERR_INFO_NOKEY = 33;
    public static final int ERR_INFO_VALUE = 34;
    public static final int ERR_INFO = 35;
    public static final int ERR_IO = 36;
    public static final int ERR_KEYVAL = 37;
    public static final int ERR_LOCKTYPE = 38;
    public static final int ERR_NAME = 39;
    public static final int ERR_NO_MEM = 40;
    public static final int ERR_NOT_SAME = 41;
    public static final int ERR_NO_SPACE = 42;
    public static final int ERR_NO_SUCH_FILE = 43;
    public static final int ERR_PORT = 44;
    public static final int ERR_PROC_ABORTED = 45;
    public static final int ERR_QUOTA = 48;
    public static final int ERR_READ_ONLY = 49;
    public static final int ERR_RMA_CONFLICT = 52;
    public static final int ERR_RMA_SYNC = 56;
    public static final int ERR_SERVICE = 57;
    public static final int ERR_SIZE = 59;
    public static final int ERR_SPAWN = 60;
    public static final int ERR_UNSUPPORTED_DATAREP = 61;
    public static final int ERR_UNSUPPORTED_OPERATION = 62;
    public static final int ERR_WIN = 64;
    public static final int ERR_SYSRESOURCE = 126;
    public static final int ERR_LASTCODE = 127;

    // Datatypes.
    public static final Datatype BYTE = Datatype.basic(Base.BYTE);
    public static final Datatype CHAR = Datatype.basic(Base.CHAR);
    public static final Datatype SHORT = Datatype.basic(Base.SHORT);
    public static final Datatype BOOLEAN = Datatype.basic(Base.BOOLEAN);
    public static final Datatype INT = Datatype.basic(Base.INT);
    public static final Datatype LONG = Datatype.basic(Base.LONG);
    public static final Datatype FLOAT = Datatype.basic(Base.FLOAT);
    public static final Datatype DOUBLE = Datatype.basic(Base.DOUBLE);
    public static final Datatype PACKED = Datatype.basic(Base.PACKED);
    public static final Datatype LB = Datatype.basic(Base.LB);
    public static final Datatype UB = Datatype.basic(Base.UB);
    public static final Datatype OBJECT = Datatype.basic(Base.OBJECT);
    public static final Datatype FLOAT_COMPLEX = Datatype.pair(io.tutti.buffer.Datatype.FLOAT_COMPLEX);
    public static final Datatype DOUBLE_COMPLEX = Datatype.pair(io.tutti.buffer.Datatype.DOUBLE_COMPLEX);
    public static final Datatype SHORT2 = Datatype.pair(io.tutti.buffer.Datatype.SHORT2);
    public static final Datatype INT2 = Datatype.pair(io.tutti.buffer.Datatype.INT2);
    public static final Datatype LONG2 = Datatype.pair(io.tutti.buffer.Datatype.LONG2);
    public static final Datatype FLOAT2 = Datatype.pair(io.tutti.buffer.Datatype.FLOAT2);
    public static final Datatype DOUBLE2 = Datatype.pair(io.tutti.buffer.Datatype.DOUBLE2);
    public static final Datatype SHORT_INT = Datatype.pair(io.tutti.buffer.Datatype.SHORT_INT);
    public static final Datatype LONG_INT = Datatype.pair(io.tutti.buffer.Datatype.LONG_INT);
    public static final Datatype FLOAT_INT = Datatype.pair(io.tutti.buffer.Datatype.FLOAT_INT);
    public static final Datatype DOUBLE_INT = Datatype.pair(io.tutti.buffer.Datatype.DOUBLE_INT);
    public static final Datatype DATATYPE_NULL = Datatype.basic(Base.NULL);
    public static final Datatype NULL = DATATYPE_NULL;

    // The layouts of pairs in bytes.
    public static final Int2 int2 = new Int2();
    public static final ShortInt shortInt = new ShortInt();
    public static final LongInt longInt = new LongInt();
    public static final FloatInt floatInt = new FloatInt();
    public static final DoubleInt doubleInt = new DoubleInt();

    // Operators.
    public static final Op MAX = new Op(Operator.MAX);
    public static final Op MIN = new Op(Operator.MIN);
    public static final Op SUM = new Op(Operator.SUM);
    public static final Op PROD = new Op(Operator.PROD);
    public static final Op LAND = new Op(Operator.LAND);
    public static final Op BAND = new Op(Operator.BAND);
    public static final Op LOR = new Op(Operator.LOR);
    public static final Op BOR = new Op(Operator.BOR);
    public static final Op LXOR = new Op(Operator.LXOR);
    public static final Op BXOR = new Op(Operator.BXOR);
    public static final Op MINLOC = new Op(Operator.MINLOC);
    public static final Op MAXLOC = new Op(Operator.MAXLOC);
    public static final Op REPLACE = new Op(Operator.REPLACE);
    public static final Op NO_OP = new Op(Operator.NO_OP);

    // Error handlers, and the other predefined handles.
    public static final Errhandler ERRORS_ARE_FATAL = Errhandler.FATAL;
    public static final Errhandler ERRORS_ABORT = Errhandler.ABORT;
    public static final Errhandler ERRORS_RETURN = Errhandler.RETURN;
    public static final Intracomm COMM_WORLD = new Intracomm(null);
    public static final Intracomm COMM_SELF = new Intracomm(null);
    public static final Comm COMM_NULL = new Intracomm(null);
    public static final Group GROUP_EMPTY = new Group(null, true);
    public static final Group GROUP_NULL = new Group(null, true);
    public static final Info INFO_ENV = new Info(io.tutti.Info.EMPTY);
    public static final Info INFO_NULL = new Info(null);
    public static final Request REQUEST_NULL = new Request(COMM_WORLD, null, null);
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
