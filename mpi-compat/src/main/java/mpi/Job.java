package mpi;

import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** This process's membership in the job, which both dialects keep in static state. */
final class Job {

    /** Says that the arguments begin with MPJ Express's three. The launcher's {@code --mpj-args} sets it. */
    private static final String MPJ_ARGS = "mpi.mpjArgs";

    private static final int MPJ_ARG_COUNT = 3;
    private static final long START_NS = System.nanoTime();

    /** @param farewell for the barrier at the end, which no failed collective of the program's can spoil */
    private record Membership(Mpi mpi, Communicator farewell) {}

    private static volatile @Nullable Membership membership;
    private static volatile boolean hasEnded;
    private static volatile @Nullable ClassLoader programLoader;
    private static volatile byte @Nullable [] attached;

    private Job() {}

    static synchronized String[] join(String @Nullable [] args) {
        if (isRunning() || hasEnded) {
            throw new MPIException(MPI.ERR_OTHER, "MPI.Init was called already");
        }
        String[] all = args == null ? new String[0] : args;
        int skipped = Boolean.getBoolean(MPJ_ARGS) ? MPJ_ARG_COUNT : 0;
        if (all.length < skipped) {
            throw new MPIException(
                    MPI.ERR_ARG,
                    "MPI.Init expects a rank, a configuration and a device, but got " + Arrays.toString(all));
        }
        String[] own = Arrays.copyOfRange(all, skipped, all.length);
        programLoader = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> frames.<Class<?>>map(StackWalker.StackFrame::getDeclaringClass)
                        .filter(type -> type != Job.class && type != MPI.class)
                        .findFirst())
                .map(Class::getClassLoader)
                .orElse(null);
        Mpi mpi = convert(Mpi::init);
        MPI.COMM_WORLD.bind(mpi.world());
        MPI.COMM_SELF.bind(mpi.self());
        mpi.world().setName("MPI_COMM_WORLD");
        mpi.self().setName("MPI_COMM_SELF");
        describe(mpi);
        membership = new Membership(mpi, mpi.world().duplicate());
        return own;
    }

    private static void describe(Mpi mpi) {
        int size = mpi.world().size();
        MPI.COMM_WORLD.attributes.predefine(Map.of(
                MPI.TAG_UB,
                Integer.MAX_VALUE,
                MPI.HOST,
                MPI.PROC_NULL,
                MPI.IO,
                MPI.ANY_SOURCE,
                MPI.WTIME_IS_GLOBAL,
                false,
                MPI.APPNUM,
                0,
                MPI.LASTUSEDCODE,
                MPI.ERR_LASTCODE,
                MPI.UNIVERSE_SIZE,
                size));
        MPI.INFO_ENV.hints = io.tutti.Info.of(
                        "command",
                        clipped(System.getProperty("sun.java.command", "").split(" ", 2)[0]))
                .with("maxprocs", Integer.toString(size))
                .with("host", mpi.processorName())
                .with("arch", System.getProperty("os.arch"))
                .with("wdir", clipped(System.getProperty("user.dir")))
                .with("thread_level", "MPI_THREAD_MULTIPLE")
                .with("ompi_np", Integer.toString(size))
                .with("ompi_num_apps", "1")
                .with("ompi_first_rank", "0");
    }

    private static String clipped(String value) {
        return value.substring(0, Math.min(value.length(), MPI.MAX_INFO_VAL));
    }

    static synchronized void leave() {
        Membership leaving = current();
        try (Mpi mpi = leaving.mpi()) {
            leaving.farewell().barrier();
            mpi.flushBufferedSends();
        } catch (MpiException e) {
            throw new MPIException(e.errorClass().code(), e);
        } finally {
            hasEnded = true;
            membership = null;
        }
    }

    static boolean isRunning() {
        return membership != null;
    }

    static boolean hasEnded() {
        return hasEnded;
    }

    static void check() {
        current();
    }

    static Mpi mpi() {
        return current().mpi();
    }

    private static Membership current() {
        Membership known = membership;
        if (known == null) {
            throw new MPIException(
                    MPI.ERR_OTHER, hasEnded ? "MPI.Finalize was called already" : "MPI.Init has not been called");
        }
        return known;
    }

    static long nanos() {
        return System.nanoTime() - START_NS;
    }

    /** The loader of the class that called {@code Init}. */
    static @Nullable ClassLoader programLoader() {
        return programLoader;
    }

    static void attach(byte @Nullable [] buffer) {
        check();
        attached = buffer;
    }

    static byte @Nullable [] detach() {
        run(mpi()::flushBufferedSends);
        byte[] buffer = attached;
        attached = null;
        return buffer;
    }

    /** Never returns, so that no catch block of the program can outlive the job. */
    static void abort(int code, String reason) {
        Mpi mpi = mpi();
        System.out.flush();
        try {
            mpi.abort(code, reason);
        } finally {
            System.exit(code);
        }
    }

    /** Runs a call that belongs to no communicator, window or file. The world's handler hears of its failure. */
    static <R extends @Nullable Object> R call(Supplier<R> body) {
        return MPI.COMM_WORLD.call(body);
    }

    static void run(Runnable body) {
        MPI.COMM_WORLD.run(body);
    }

    /** Runs a call that works at any time and only ever throws. */
    static <R> R convert(Supplier<R> body) {
        try {
            return body.get();
        } catch (MpiException e) {
            throw new MPIException(e.errorClass().code(), e);
        }
    }

    static <V> V present(@Nullable V value, ErrorClass errorClass, String role) {
        if (value == null) {
            throw new MpiException(errorClass, "the " + role + " is null");
        }
        return value;
    }

    /** The first entries of an argument, which MPI allows to be longer than needed. */
    static int[] first(int length, int @Nullable [] values, String role) {
        int[] given = present(values, ErrorClass.ARG, "array of " + role);
        if (given.length < length) {
            throw new MpiException(
                    ErrorClass.ARG, "%d %s are needed, but there are %d".formatted(length, role, given.length));
        }
        return given.length == length ? given : Arrays.copyOf(given, length);
    }

    static long[] longs(int length, int @Nullable [] values, String role) {
        int[] given = first(length, values, role);
        long[] wide = new long[length];
        Arrays.setAll(wide, i -> given[i]);
        return wide;
    }

    static int lengthOf(int @Nullable [] values, String role) {
        return present(values, ErrorClass.ARG, "array of " + role).length;
    }

    /** Cuts a name to the length that MPI keeps. */
    static String name(@Nullable String name) {
        String given = present(name, ErrorClass.ARG, "name");
        return given.substring(0, Math.min(given.length(), MPI.MAX_OBJECT_NAME - 1))
                .stripTrailing();
    }
}
