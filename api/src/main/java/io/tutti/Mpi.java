package io.tutti;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.Instance;
import io.tutti.internal.runtime.bootstrap.Bootstrap;
import io.tutti.internal.runtime.bootstrap.LocalJob;
import io.tutti.internal.runtime.control.LauncherBootstrap;
import io.tutti.internal.runtime.settings.Settings;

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
    private final Instance instance;
    private final Communicator world;

    Mpi(Bootstrap bootstrap, Settings settings) {
        instance = new Instance(bootstrap, settings);
        world = new Communicator(instance.world());
    }

    /** Joins the job that launched this process, and returns once all its ranks have. With none, it is a job of one. */
    public static Mpi init() {
        return new Mpi(LauncherBootstrap.connect(System.getenv()).orElseGet(LocalJob::alone), Settings.ofProcess());
    }

    /** Returns the communicator of all ranks of the job. */
    public Communicator world() {
        return world;
    }

    /** Ends the whole job, which exits with {@code exitCode}. It never returns: it throws, until the launcher acts. */
    public void abort(int exitCode, String reason) {
        instance.rank().bootstrap().abort(exitCode, reason);
        throw new MpiException(ErrorClass.PROC_ABORTED, "rank " + world.rank() + " aborted the job: " + reason);
    }

    /**
     * Leaves the job, once all that this rank has sent has arrived. It does not wait for the other ranks: those that
     * still need this one get an exception. Operations that are still under way here fail.
     */
    @Override
    public void close() {
        instance.rank().close();
    }
}
