package io.tutti;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.Arguments;
import io.tutti.internal.api.CommunicatorState;
import io.tutti.internal.api.EngineTask;
import io.tutti.internal.api.MpiInstance;
import io.tutti.internal.api.PortNames;
import io.tutti.internal.control.Bootstrap;
import io.tutti.internal.data.JvmAccess;
import io.tutti.internal.runtime.LibraryVersions;
import io.tutti.internal.runtime.bootstrap.Bootstraps;
import io.tutti.internal.runtime.progress.Progress;
import io.tutti.internal.runtime.settings.Settings;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * This process's membership in a job.
 *
 * <pre>{@code
 * try (Mpi mpi = Mpi.init()) {
 *     Communicator world = mpi.world();
 *     int sum = world.allreduce(world.rank(), IntOp.SUM);
 * }
 * }</pre>
 *
 * Any number of threads may use it at once.
 */
public final class Mpi implements AutoCloseable {
    private static final double SECONDS_PER_NANO = 1e-9;

    private final Thread mainThread = Thread.currentThread();
    private final long startNs = System.nanoTime();
    private final ReentrantLock closing = new ReentrantLock();
    private volatile boolean isClosed;
    private final MpiInstance instance;
    private final Communicator world;
    private final Communicator self;
    private final Tracing tracing;
    private final @Nullable Intercommunicator parent;
    private final Set<Port> ports = ConcurrentHashMap.newKeySet();

    Mpi(Bootstrap bootstrap, Settings settings) {
        this(bootstrap, settings, settings.environment().get(Bootstraps.PARENT));
    }

    Mpi(Bootstrap bootstrap, Settings settings, @Nullable String parentPort) {
        instance = new MpiInstance(bootstrap, settings);
        tracing = new Tracing(instance.trace());
        world = new Communicator(instance.world());
        world.setName("world");
        PredefinedAttributes.setOn(world);
        self = new Communicator(instance.self());
        self.setName("self");
        parent = parentPort == null ? null : world.processes().connect(parentPort, 0);
    }

    /** Joins the job that launched this process, and returns once all its ranks have. With none, it is a job of one. */
    public static Mpi init() {
        JvmAccess.check();
        LibraryVersions.check();
        Settings settings = Settings.ofProcess();
        return new Mpi(Bootstraps.join(settings), settings);
    }

    /** Begins to join a job of {@code size} ranks from code, as an application does that no launcher has started. */
    public static Joining joining(int rank, int size) {
        return new Joining(rank, size, 0, null, Map.of());
    }

    /** Returns the communicator of all ranks of the job. */
    public Communicator world() {
        return world;
    }

    /** Returns the communicator of this rank alone. Its attributes are the first thing that {@link #close} deletes. */
    public Communicator self() {
        return self;
    }

    /** Returns the communicator to the ranks that have spawned this job, until it is closed. */
    public Optional<Intercommunicator> parent() {
        return Optional.ofNullable(parent).filter(spawners -> !spawners.context.isClosed());
    }

    /** Returns the calls with which the program adds its own regions and metrics to a trace, or pauses it. */
    public Tracing tracing() {
        return tracing;
    }

    /** Opens a port, at which a communicator with this rank as its root can {@linkplain Processes#accept accept}. */
    public Port openPort() {
        return self.context.call("openPort", () -> new Port(self.context, ports));
    }

    /** Returns the name of the port that is {@linkplain Port#publish published} as {@code service}, if one is. */
    public Optional<String> lookUp(String service) {
        return self.context.call("lookUp", () -> new PortNames(instance.rank().settings()).read(service));
    }

    /** Opens a session. */
    public Session session() {
        return session(Info.EMPTY);
    }

    /** Opens a session with hints. */
    public Session session(Info hints) {
        return self.context.call("session", () -> new Session(instance, hints, () -> {}));
    }

    /** A session that owns this membership. */
    Session soleSession() {
        return new Session(instance, Info.EMPTY, this::close);
    }

    /**
     * Returns a request for work of the program's own, so that it can be awaited together with messages. It ends as
     * the future does, and cancelling either cancels the other. The future's value is its status.
     */
    public Request request(CompletableFuture<Status> work) {
        return self.context.call("request", () -> Generalized.request(self, Arguments.present(work, "future")));
    }

    /** Waits until the copies of all buffered sends have left this rank. */
    public void flushBufferedSends() {
        Progress progress = instance.rank().progress();
        Supplier<Boolean> flush = () -> progress.await(instance.rank().bufferedSends(), Progress.FOREVER);
        if (!self.context.tracer().call("flushBufferedSends", () -> Waits.locked(progress, flush))) {
            throw self.context.report("flushBufferedSends", CommunicatorState.interrupted());
        }
    }

    /** Returns the settings and performance variables of this rank. */
    public Tools tools() {
        return new Tools(instance.monitor());
    }

    /** Returns {@link ThreadLevel#MULTIPLE}. */
    public ThreadLevel threadLevel() {
        return ThreadLevel.MULTIPLE;
    }

    /** Returns whether the calling thread is the one that joined the job. */
    public boolean isMainThread() {
        return Thread.currentThread().equals(mainThread);
    }

    /** Returns the name of this rank's machine. */
    public String processorName() {
        return instance.rank().placement().host();
    }

    /** Returns the seconds since this rank began to join the job. It never goes back. */
    public double time() {
        return (System.nanoTime() - startNs) * SECONDS_PER_NANO;
    }

    /** Returns the unit in which {@link #time} counts, in seconds. */
    public double tick() {
        return SECONDS_PER_NANO;
    }

    /** Returns the version of the MPI standard whose model Tutti follows, such as {@code 4.0}. */
    public static String standardVersion() {
        return "4.0";
    }

    /** Returns the name and release of this library. */
    public static String libraryVersion() {
        // On the module path the JVM reads no manifest, and takes the version from the jar's name.
        Optional<String> version = Mpi.class.getModule().isNamed()
                ? Mpi.class.getModule().getDescriptor().rawVersion()
                : Optional.ofNullable(Mpi.class.getPackage().getImplementationVersion());
        return "Tutti " + version.orElse("(unreleased)");
    }

    /** Returns whether {@link #close} has finished. */
    public boolean isClosed() {
        return isClosed;
    }

    /** Ends the whole job, which exits with {@code exitCode}. It throws, and by itself never ends the JVM. */
    public void abort(int exitCode, String reason) {
        instance.abort(exitCode, reason);
        throw new MpiException(ErrorClass.PROC_ABORTED, "rank " + world.rank() + " aborted the job: " + reason);
    }

    /**
     * Does work for a task of an engine such as Spark or Flink, so that the engine reports the right failure. An engine
     * reports the first that it hears of, and the ranks that wait for a failing one may well be faster than it.
     *
     * <p>If the work throws by its own fault, this {@linkplain #abort aborts} the job with that exception as the
     * reason. If it throws because of another rank, this first waits until the engine interrupts the thread, or for 3
     * s. Either way it then throws what the work threw.
     */
    public <T extends @Nullable Object> T runTask(Supplier<T> work) {
        return EngineTask.run(instance, Arguments.present(work, "work"));
    }

    /**
     * Leaves the job, once all that this rank has sent has arrived. It waits for other ranks only to receive the sends
     * that were buffered or started; those that still need this one get an exception. Other operations that are under
     * way here fail. If several threads call it, each returns once the rank is closed.
     */
    @Override
    public void close() {
        Progress progress = instance.rank().progress();
        // An operator that calls this is refused here, before anything is closed.
        progress.enter();
        progress.exit();
        closing.lock();
        try {
            if (!isClosed) {
                closeOnce(progress);
            }
        } finally {
            closing.unlock();
        }
    }

    private void closeOnce(Progress progress) {
        try {
            // A callback may call close itself.
            if (closing.getHoldCount() == 1) {
                // Libraries clean up in these callbacks, and may still communicate there.
                self.attributes().clear();
                world.attributes().clear();
                ports.forEach(Port::close);
            }
        } finally {
            instance.close();
            progress.enter();
            try {
                progress.callbacks().close();
            } finally {
                progress.exit();
            }
            isClosed = true;
        }
    }
}
