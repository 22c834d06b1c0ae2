package io.tutti.internal.launcher.job;

import io.tutti.internal.control.Placement;
import io.tutti.internal.control.diagnosis.Deadlock;
import io.tutti.internal.control.diagnosis.DeadlockDetector;
import io.tutti.internal.control.diagnosis.Phrases;
import io.tutti.internal.control.diagnosis.Snapshot;
import io.tutti.internal.control.net.ControlAddress;
import io.tutti.internal.control.net.ControlServer;
import io.tutti.internal.control.net.Network;
import io.tutti.internal.launcher.hosts.Host;
import io.tutti.internal.launcher.program.Program;
import io.tutti.internal.runtime.settings.Settings;
import io.tutti.internal.tracing.record.TraceDirectory;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** One job, from its first file to its last. */
public final class Job implements NodeLauncher.Listener {
    private static final int TIMED_OUT = 124;
    private static final int INTERRUPTED = 130;
    private static final long SHUTDOWN_SECONDS = 5;
    private static final Duration LAST_WORDS = Duration.ofSeconds(5);

    /** Finds what the ranks run, and puts the files that this takes into {@code scratch}. */
    public interface Preparation<T> {
        T prepare(Path scratch) throws IOException, InterruptedException;
    }

    private final String name = UUID.randomUUID().toString();
    private final String secret = UUID.randomUUID().toString();
    private final JobPlan plan;
    private final NodeLaunchers nodeLaunchers;
    private final Printer printer;
    private final ControlServer server;
    private final JobSupervisor supervisor;

    private Job(JobPlan plan, NodeLaunchers nodeLaunchers, ControlServer server) throws IOException {
        this.server = server;
        this.plan = plan;
        this.nodeLaunchers = nodeLaunchers;
        printer = new Printer(plan.printing(), plan.ranks());
        Map<Host, Long> counts =
                plan.hosts().stream().collect(Collectors.groupingBy(host -> host, Collectors.counting()));
        List<Placement> placements = new ArrayList<>();
        for (int rank = 0; rank < plan.ranks(); rank++) {
            Host host = plan.hosts().get(rank);
            NodeLauncher.Site site = nodeLaunchers.of(host).site();
            placements.add(new Placement(
                    rank,
                    plan.nodes(),
                    site.name(),
                    counts.getOrDefault(host, 0L).intValue(),
                    Network.literal(nodeLaunchers.addressOf(host)),
                    LocalNodeLauncher.nodeDirectory(site, plan.nodes().get(rank)),
                    name));
        }
        supervisor = new JobSupervisor(
                server,
                placements,
                plan.onFailure(),
                LAST_WORDS,
                rank -> nodeLaunchers.of(plan.hosts().get(rank)).kill(rank));
    }

    /** Runs one program on all ranks, and returns the launcher's exit status. */
    public static int run(JobPlan plan, Preparation<Program> program) throws IOException, InterruptedException {
        return runTasks(plan, scratch -> Collections.nCopies(plan.ranks(), new RankCommand(program.prepare(scratch))));
    }

    /** The same with a task for each rank. */
    public static int runTasks(JobPlan plan, Preparation<List<RankCommand>> preparation)
            throws IOException, InterruptedException {
        CompletableFuture<Void> cleanedUp = new CompletableFuture<>();
        try {
            Job job;
            Outcome outcome;
            try (NodeLaunchers nodeLaunchers = new NodeLaunchers(plan);
                    ControlServer server = new ControlServer()) {
                List<RankCommand> tasks = preparation.prepare(nodeLaunchers.scratch());
                nodeLaunchers.open(tasks.stream().map(RankCommand::program).collect(Collectors.toSet()));
                job = new Job(plan, nodeLaunchers, server);
                Runtime.getRuntime().addShutdownHook(new Thread(() -> job.interrupt(cleanedUp)));
                outcome = job.supervise(tasks);
            }
            job.printer.drain();
            job.finishTrace(outcome);
            // A rank that fails leaves work behind as a matter of course.
            if (outcome.status() == 0) {
                job.supervisor.warnings().forEach(warning -> job.printer.say("warning: " + warning));
            }
            job.printer.say(outcome.message());
            return outcome.status();
        } finally {
            cleanedUp.complete(null);
        }
    }

    private Outcome supervise(List<RankCommand> tasks) throws IOException, InterruptedException {
        ServerSocketChannel socket =
                plan.settings().network().listen(nodeLaunchers.areAllLocal() ? InetAddress.getLoopbackAddress() : null);
        int port = socket.socket().getLocalPort();
        server.listen(socket, secret, plan.settings().network().isEncrypted(), supervisor::onCall);
        try (DeadlockDetector deadlocks = new DeadlockDetector(supervisor.status, this::onDeadlock)) {
            if (plan.settings().get(Settings.DEADLOCK) != Settings.Deadlock.OFF) {
                supervisor.hub.onStall(deadlocks::onStall);
                watchForLatecomers();
            }
            for (int rank = 0; rank < plan.ranks(); rank++) {
                start(rank, tasks.get(rank), port);
            }
            StatusFile.write(
                    nodeLaunchers.scratch(),
                    new ControlAddress(InetAddress.getLoopbackAddress(), port, secret).environment(0, plan.ranks()));
            return supervisor.awaitOutcome(plan.timeout()).orElseGet(this::timedOut);
        } finally {
            nodeLaunchers.stop();
            if (server.dropped() > 0) {
                printer.say("dropped %d control connections that were malformed or lacked the secret"
                        .formatted(server.dropped()));
            }
        }
    }

    /** Adds the events of the ranks that could not do so themselves. */
    private void finishTrace(Outcome outcome) {
        String directory = plan.settings().get(Settings.TRACE);
        try {
            if (!directory.isEmpty()) {
                TraceDirectory trace = new TraceDirectory(Path.of(directory));
                trace.finish();
                // Until the ranks have met, the directory may hold the trace of an earlier job.
                if (supervisor.hasStarted()) {
                    trace.noteOutcome(outcome.message());
                }
            }
        } catch (IOException e) {
            printer.say("cannot finish the trace in " + directory + ": " + e);
        }
    }

    /** A rank may have good reasons to call {@code Mpi.init} late, so this only warns. */
    @SuppressWarnings("FutureReturnValueIgnored") // a timer
    private void watchForLatecomers() {
        Settings settings = plan.settings();
        Duration patience =
                Collections.max(List.of(settings.get(Settings.JOIN_DEADLINE), settings.get(Settings.DEADLOCK_AFTER)));
        supervisor.firstJoin.thenRunAsync(
                () -> warnOfLatecomers(patience),
                CompletableFuture.delayedExecutor(patience.toMillis(), TimeUnit.MILLISECONDS));
    }

    private void warnOfLatecomers(Duration waited) {
        List<Integer> late = supervisor.latecomers();
        if (!late.isEmpty()) {
            printer.say("warning: the job has waited %d s for %s to call Mpi.init"
                    .formatted(waited.toSeconds(), Phrases.ranks(late)));
        }
    }

    private void onDeadlock(String picture) {
        if (plan.settings().get(Settings.DEADLOCK) == Settings.Deadlock.ABORT) {
            supervisor.end(new Outcome(DeadlockDetector.EXIT_STATUS, picture));
        } else {
            printer.say(picture + DeadlockDetector.goesOn("--deadlock abort"));
        }
    }

    private Outcome timedOut() {
        SortedMap<Integer, Snapshot> snapshots = supervisor.status.askAll();
        BigDecimal seconds = BigDecimal.valueOf(plan.timeout().orElseThrow().toNanos(), 9);
        return new Outcome(
                TIMED_OUT,
                "the job timed out after %s s%s\n%s"
                        .formatted(
                                seconds.stripTrailingZeros().toPlainString(),
                                Deadlock.among(snapshots)
                                        .map(found -> ", in what looks like a " + found.headline())
                                        .orElse(""),
                                supervisor.status.describe(snapshots.keySet(), snapshots)));
    }

    private void start(int rank, RankCommand task, int port) throws IOException {
        Host host = plan.hosts().get(rank);
        Map<String, String> environment = new HashMap<>(task.environment());
        InetSocketAddress endpoint = InetSocketAddress.createUnresolved(nodeLaunchers.launcherAddressFrom(host), port);
        environment.putAll(new ControlAddress(endpoint, secret).environment(rank, plan.ranks()));
        nodeLaunchers
                .of(host)
                .start(rank, new RankCommand(task.program(), task.jvmOptions(), environment, task.directory()), this);
    }

    @Override
    public void onStart(int rank, InputStream out, InputStream err) {
        printer.relay(rank, out, err);
    }

    @Override
    public void onExit(int rank, int status) {
        supervisor.onExit(rank, status);
    }

    @Override
    public void onUnreachable(int rank, String cause) {
        supervisor.onUnreachable(rank, cause);
    }

    @Override
    public void onNote(int rank, String text) {
        printer.say(text);
    }

    /** Holds up the JVM's exit, after Ctrl-C or SIGTERM, until the job has ended in order. */
    private void interrupt(CompletableFuture<Void> cleanedUp) {
        if (!cleanedUp.isDone()) {
            supervisor.end(new Outcome(INTERRUPTED, "the job was interrupted"));
            cleanedUp
                    .completeOnTimeout(null, SHUTDOWN_SECONDS, TimeUnit.SECONDS)
                    .join();
        }
    }
}
