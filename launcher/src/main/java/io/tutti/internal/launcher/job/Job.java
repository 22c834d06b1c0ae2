package io.tutti.internal.launcher.job;

import io.tutti.internal.launcher.job.JobPlan.Transport;
import io.tutti.internal.runtime.bootstrap.Placement;
import io.tutti.internal.transport.IpcDriver;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** One job on this machine, from its first file to its last. */
public final class Job {
    private static final int INTERRUPTED = 130;
    private static final long SHUTDOWN_SECONDS = 5;

    /** What each rank runs. */
    public interface Program {
        /** Makes the command line, and puts the files that it needs into {@code scratch}. */
        List<String> prepare(Path scratch) throws IOException, InterruptedException;
    }

    private final String secret = UUID.randomUUID().toString();
    private final JobPlan plan;
    private final JobDirectory directory;
    private final Coordinator coordinator;
    private final List<IpcDriver> drivers = new ArrayList<>();

    private Job(JobPlan plan, JobDirectory directory, RankProcesses processes) throws IOException {
        this.plan = plan;
        this.directory = directory;
        List<Integer> nodes = plan.nodeOfEachRank();
        String host = hostName();
        InetAddress address = InetAddress.getLoopbackAddress();
        coordinator = new Coordinator(
                IntStream.range(0, plan.ranks())
                        .mapToObj(rank -> new Placement(
                                rank, nodes, host, plan.ranks(), address, directory.node(nodes.get(rank)), secret))
                        .toList(),
                plan.onFailure(),
                processes::condemn);
    }

    /** Runs a job to its end, and returns the launcher's exit status. */
    public static int run(JobPlan plan, Program program) throws IOException, InterruptedException {
        CompletableFuture<Void> cleanedUp = new CompletableFuture<>();
        try (JobDirectory directory = JobDirectory.create(plan.minimumSharedBytes());
                Reaper reaper = new Reaper(directory.path())) {
            RankProcesses processes = new RankProcesses(reaper);
            Job job = new Job(plan, directory, processes);
            List<String> command = program.prepare(directory.path());
            Runtime.getRuntime().addShutdownHook(new Thread(() -> job.interrupt(cleanedUp)));
            Outcome outcome = job.supervise(command, processes);
            processes.finishOutput(outcome.message());
            return outcome.status();
        } finally {
            cleanedUp.complete(null);
        }
    }

    private Outcome supervise(List<String> command, RankProcesses processes) throws IOException, InterruptedException {
        try (ControlServer server = new ControlServer(plan.ranks(), secret, coordinator)) {
            try {
                prepareNodes();
                for (int rank = 0; rank < plan.ranks(); rank++) {
                    start(rank, command, server, processes);
                }
                return coordinator.awaitOutcome(plan.timeout());
            } finally {
                processes.stop();
                drivers.forEach(IpcDriver::close);
            }
        }
    }

    private void prepareNodes() throws IOException {
        for (int node = 0; node < plan.nodes(); node++) {
            Files.createDirectory(directory.node(node));
            if (plan.transport() == Transport.IPC) {
                drivers.add(IpcDriver.start(directory.node(node), plan.ranksOn(node)));
            }
        }
    }

    private void start(int rank, List<String> command, ControlServer server, RankProcesses processes)
            throws IOException {
        Map<String, String> environment = new HashMap<>(server.environment(rank));
        environment.put("TUTTI_SIZE", String.valueOf(plan.ranks()));
        environment.put("TUTTI_TRANSPORT", plan.transport().name().toLowerCase(Locale.ROOT));
        processes.start(rank, command, environment, status -> coordinator.onExit(rank, status));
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

    /** Asks Linux first, because Java's own answer needs a name server, which may be slow or not know the name. */
    private static String hostName() throws IOException {
        Path file = Path.of("/proc/sys/kernel/hostname");
        return Files.exists(file)
                ? Files.readAllLines(file).get(0)
                : InetAddress.getLocalHost().getHostName();
    }
}
