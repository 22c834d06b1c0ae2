package io.tutti.internal.testkit;

import io.tutti.internal.control.JobListener;
import io.tutti.internal.control.LocalJob;
import io.tutti.internal.control.net.Connection;
import io.tutti.internal.control.net.ControlAddress;
import io.tutti.internal.control.net.ControlServer;
import io.tutti.internal.control.protocol.ControlMessage;
import io.tutti.internal.control.protocol.ControlMessage.Kind;
import io.tutti.internal.runtime.bootstrap.JobDirectory;
import io.tutti.internal.runtime.settings.Settings;
import io.tutti.internal.transport.LinkKind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.agrona.CloseHelper;

/**
 * The jobs of one set of ranks, one after the other. Each time that a rank joins, it joins the next. Their hubs are
 * here, whether the ranks are threads or processes.
 */
final class JobSeries implements AutoCloseable {
    /** Runs the Aeron drivers that the transport {@code ipc} needs. */
    interface Drivers {
        AutoCloseable start(Path nodeDirectory, int ranksOnNode) throws IOException;
    }

    private final Supplier<JobSpec> specs;
    private final Drivers drivers;
    private final IntConsumer onLost;
    private final int[] joins;
    private final List<Job> live = new CopyOnWriteArrayList<>();
    private final ControlServer server = new ControlServer();
    private final ControlAddress address;
    private int count;

    /**
     * @param specs gives the spec of each new job
     * @param onLost hears of a rank that the others have given up
     */
    JobSeries(Supplier<JobSpec> specs, Drivers drivers, IntConsumer onLost) {
        this.specs = specs;
        this.drivers = drivers;
        this.onLost = onLost;
        joins = new int[specs.get().ranks()];
        address = server.listenOnLoopback((caller, rank, join) -> admit(caller, rank));
    }

    /** Where the ranks join. */
    ControlAddress address() {
        return address;
    }

    private synchronized void admit(Connection caller, int rank) {
        try {
            if (joins[rank] == count) {
                live.add(new Job(count));
                count++;
            }
            Job job = numbered(joins[rank]++).orElseThrow();
            job.members.add(rank);
            job.ranks.admit(caller, rank);
        } catch (RuntimeException e) {
            caller.send(ControlMessage.of(Kind.REFUSED, e.toString()));
            caller.close();
        }
    }

    private Optional<Job> numbered(int number) {
        return live.stream().filter(job -> job.number == number).findFirst();
    }

    /** The job that a rank has joined last, unless it has left that. */
    synchronized Optional<LocalJob> jobOf(int rank) {
        return numbered(joins[rank] - 1)
                .filter(job -> job.members.contains(rank))
                .map(job -> job.ranks);
    }

    /** How many there have been. */
    synchronized int count() {
        return count;
    }

    /** Fails every call on every rank. */
    void fail(String cause) {
        live.forEach(job -> job.ranks.fail(cause));
    }

    /** See {@link LocalJob#excuse}. */
    void excuse(int rank) {
        live.forEach(job -> job.ranks.excuse(rank));
    }

    void kill(int rank, String cause) {
        live.forEach(job -> job.ranks.kill(rank, cause));
    }

    boolean hasFailed() {
        return live.stream().anyMatch(job -> job.hasFailed);
    }

    /** How many still have a rank in them. */
    long inUse() {
        return live.stream().filter(Job::isInUse).count();
    }

    /** Between tests: removes the jobs that are over, and lets the next start with all ranks in step. */
    synchronized void tidy() {
        Arrays.fill(joins, count);
        live.stream().filter(job -> job.hasFailed || !job.isInUse()).forEach(Job::close);
    }

    @Override
    public void close() {
        server.close();
        live.forEach(Job::close);
    }

    private final class Job implements JobListener {
        private final Set<Integer> members = ConcurrentHashMap.newKeySet();
        private final Deque<AutoCloseable> resources = new ArrayDeque<>();
        private final int number;
        private final LocalJob ranks;
        private volatile boolean hasFailed;

        Job(int number) {
            this.number = number;
            JobSpec spec = specs.get();
            Settings settings = spec.settings();
            try {
                JobDirectory directory = JobDirectory.create(JobDirectory.root(settings), 0);
                resources.push(directory);
                if (settings.get(Settings.TRANSPORT) == LinkKind.IPC) {
                    resources.push(drivers.start(directory.path(), spec.ranks()));
                }
                ranks = new LocalJob(server, spec.nodes(), directory.path());
                resources.push(ranks);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            ranks.listen(this);
            if (settings.get(Settings.DEADLOCK) != Settings.Deadlock.OFF) {
                ranks.watchForDeadlocks(settings.get(Settings.DEADLOCK) == Settings.Deadlock.ABORT);
            }
        }

        boolean isInUse() {
            return !members.isEmpty();
        }

        @Override
        public void onLeft(int rank) {
            members.remove(rank);
        }

        @Override
        public void onFailed(int rank, String cause) {
            onLost.accept(rank);
        }

        @Override
        public void onJobFailed(String cause) {
            hasFailed = true;
        }

        void close() {
            live.remove(this);
            CloseHelper.closeAll(resources);
        }
    }
}
