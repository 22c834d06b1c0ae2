package mpi;

import io.tutti.Communicator;
import io.tutti.Mpi;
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

    /**
     * A rank that has joined.
     *
     * @param finalBarrier for the barrier at the end, which no failed collective of the program's can spoil
     * @param mayBeginAgain as under MPJ Express, where {@code Init} may follow {@code Finalize}, so that the rank stays
     *     in the job until its process exits
     */
    private record Membership(Mpi mpi, Communicator finalBarrier, boolean mayBeginAgain) {}

    private static volatile @Nullable Membership membership;

    /** What is left of the membership after {@code Finalize}: open only if the program may begin again. */
    private static volatile @Nullable Membership ended;

    private static volatile int threadLevel;
    private static volatile @Nullable ClassLoader programLoader;
    private static volatile byte @Nullable [] attached;

    private Job() {}

    static synchronized String[] join(String @Nullable [] args, int requiredThreadLevel) {
        boolean isMpj = Boolean.getBoolean(MPJ_ARGS);
        if (!isMpj && (isRunning() || hasEnded())) {
            throw new MPIException(MPI.ERR_OTHER, "MPI.Init was called already");
        }
        String[] all = args == null ? new String[0] : args;
        int skipped = isMpj ? MPJ_ARG_COUNT : 0;
        if (all.length < skipped) {
            throw new MPIException(
                    MPI.ERR_ARG,
                    "MPI.Init expects a rank, a configuration and a device, but got " + Arrays.toString(all));
        }
        if (membership == null) {
            threadLevel = Math.max(MPI.THREAD_SINGLE, Math.min(requiredThreadLevel, MPI.THREAD_MULTIPLE));
            membership = ended != null ? ended : enter(isMpj);
            ended = null;
        }
        return Arrays.copyOfRange(all, skipped, all.length);
    }

    private static Membership enter(boolean mayBeginAgain) {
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
        if (mayBeginAgain) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                if (hasEnded()) {
                    mpi.close();
                }
            }));
        }
        return new Membership(mpi, mpi.world().duplicate(), mayBeginAgain);
    }

    private static void describe(Mpi mpi) {
        int size = mpi.world().size();
        MPI.COMM_WORLD.attributes.predefine(Map.ofEntries(
                Map.entry(MPI.TAG_UB, Integer.MAX_VALUE),
                Map.entry(MPI.HOST, MPI.PROC_NULL),
                Map.entry(MPI.IO, MPI.ANY_SOURCE),
                Map.entry(MPI.WTIME_IS_GLOBAL, false),
                Map.entry(MPI.APPNUM, 0),
                Map.entry(MPI.LASTUSEDCODE, MPI.ERR_LASTCODE),
                Map.entry(MPI.UNIVERSE_SIZE, size)));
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
        try {
            // Past this barrier every rank has received all that it ever will, buffered sends included.
            leaving.finalBarrier().barrier();
        } catch (MpiException e) {
            throw new MPIException(e.errorClass().code(), e);
        } finally {
            ended = leaving;
            membership = null;
            if (!leaving.mayBeginAgain()) {
                leaving.mpi().close();
            }
        }
    }

    static boolean isRunning() {
        return membership != null;
    }

    static boolean hasEnded() {
        return ended != null;
    }

    static int threadLevel() {
        check();
        return threadLevel;
    }

    /** Like {@link #mpi}, also after {@code Finalize}. */
    static Mpi lastMpi() {
        Membership left = ended;
        return left != null ? left.mpi() : mpi();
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
                    MPI.ERR_OTHER, hasEnded() ? "MPI.Finalize was called already" : "MPI.Init has not been called");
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
}
