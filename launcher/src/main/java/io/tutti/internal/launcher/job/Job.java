package io.tutti.internal.launcher.job;

import io.tutti.internal.launcher.hosts.Host;
import io.tutti.internal.launcher.program.Program;
import io.tutti.internal.runtime.bootstrap.Placement;
import io.tutti.internal.runtime.control.ControlServer;
import io.tutti.internal.runtime.control.Network;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** One job, from its first file to its last. */
public final class Job implements Station.Listener {
    private static final int INTERRUPTED = 130;
    private static final long SHUTDOWN_SECONDS = 5;

    /** Finds what the ranks run, and puts the files that this takes into {@code scratch}. */
    public interface Preparation<T> {
        T prepare(Path scratch) throws IOException, InterruptedException;
    }

    private final String secret = UUID.randomUUID().toString();
    private final JobPlan plan;
    private final Stations stations;
    private final Printer printer;
    private final Coordinator coordinator;

    private Job(JobPlan plan, Stations stations) throws IOException {
        this.plan = plan;
        this.stations = stations;
        printer = new Printer(plan.printing(), plan.ranks());
        Map<Host, Long> counts =
                plan.hosts().stream().collect(Collectors.groupingBy(host -> host, Collectors.counting()));
        List<Placement> placements = new ArrayList<>();
        for (int rank = 0; rank < plan.ranks(); rank++) {
            Host host = plan.hosts().get(rank);
            Station.Site site = stations.of(host).site();
            placements.add(new Placement(
                    rank,
                    plan.nodes(),
                    site.name(),
                    counts.getOrDefault(host, 0L).intValue(),
                    Network.literal(stations.addressOf(host)),
                    LocalStation.nodeDirectory(site, plan.nodes().get(rank)),
                    secret));
        }
        coordinator = new Coordinator(
                placements,
                plan.onFailure(),
                rank -> stations.of(plan.hosts().get(rank)).kill(rank));
    }

    /** Runs one program on all ranks, and returns the launcher's exit status. */
    public static int run(JobPlan plan, Preparation<Program> program) throws IOException, InterruptedException {
        return runTasks(plan, scratch -> Collections.nCopies(plan.ranks(), new Task(program.prepare(scratch))));
    }

    /** The same with a task for each rank. */
    public static int runTasks(JobPlan plan, Preparation<List<Task>> preparation)
            throws IOException, InterruptedException {
        CompletableFuture<Void> cleanedUp = new CompletableFuture<>();
        try {
            Job job;
            Outcome outcome;
            try (Stations stations = new Stations(plan)) {
                List<Task> tasks = preparation.prepare(stations.scratch());
                stations.open(tasks.stream().map(Task::program).collect(Collectors.toSet()));
                job = new Job(plan, stations);
                Runtime.getRuntime().addShutdownHook(new Thread(() -> job.interrupt(cleanedUp)));
                outcome = job.supervise(tasks);
            }
            job.printer.finish(outcome.message());
            return outcome.status();
        } finally {
            cleanedUp.complete(null);
        }
    }

    private Outcome supervise(List<Task> tasks) throws IOException, InterruptedException {
        ServerSocket socket = Network.of(plan.settings())
                .listen(stations.areAllLocal() ? InetAddress.getLoopbackAddress() : null)
                .socket();
        try (ControlServer server = new ControlServer(socket, plan.ranks(), secret, coordinator)) {
            try {
                for (int rank = 0; rank < plan.ranks(); rank++) {
                    start(rank, tasks.get(rank), server);
                }
                return coordinator.awaitOutcome(plan.timeout());
            } finally {
                stations.stop();
            }
        }
    }

    private void start(int rank, Task task, ControlServer server) throws IOException {
        Host host = plan.hosts().get(rank);
        Map<String, String> environment = new HashMap<>(plan.environment());
        environment.putAll(task.environment());
        environment.putAll(server.environment(rank, stations.launcherAddressFrom(host)));
        environment.put("TUTTI_SIZE", String.valueOf(plan.ranks()));
        stations.of(host).start(rank, new Task(task.program(), task.jvmOptions(), environment, task.directory()), this);
    }

    @Override
    public void onStart(int rank, InputStream out, InputStream err) {
        printer.relay(rank, out, err);
    }

    @Override
    public void onExit(int rank, int status) {
        coordinator.onExit(rank, status);
    }

    @Override
    public void onUnreachable(int rank, String cause) {
        coordinator.onUnreachable(rank, cause);
    }

    /** Holds up the JVM's exit, after Ctrl-C or SIGTERM, until the job has ended in order. */
    private void interrupt(CompletableFuture<Void> cleanedUp) {
        if (!cleanedUp.isDone()) {
            coordinator.end(new Outcome(INTERRUPTED, "the job was interrupted"));
            cleanedUp
                    .completeOnTimeout(null, SHUTDOWN_SECONDS, TimeUnit.SECONDS)
                    .join();
        }
    }
}
