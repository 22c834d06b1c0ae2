package io.tutti.internal.launcher.job;

import io.tutti.internal.control.net.Beacon;
import io.tutti.internal.control.net.ControlAddress;
import io.tutti.internal.control.net.Network;
import io.tutti.internal.control.process.ProcessGroup;
import io.tutti.internal.control.process.Reaper;
import io.tutti.internal.launcher.LaunchException;
import io.tutti.internal.launcher.hosts.Binding;
import io.tutti.internal.launcher.program.GarbageCollector;
import io.tutti.internal.runtime.bootstrap.JobDirectory;
import io.tutti.internal.runtime.settings.Settings;
import io.tutti.internal.transport.IpcDriver;
import io.tutti.internal.transport.LinkKind;
import io.tutti.internal.transport.MemoryBudget;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** This machine's share of a job, from its first file to its last. */
final class LocalNodeLauncher implements NodeLauncher {
    private static final int KILLED = 128 + 9;

    private final Share share;
    private final Redirect input;
    private final JobDirectory directory;
    private final Reaper reaper;
    private final ProcessGroup processes;
    private final Site site;
    private final @Nullable Beacon beacon;
    private final List<IpcDriver> drivers = new ArrayList<>();
    private final Map<List<Object>, List<String>> commandLines = new HashMap<>();
    private final Affinities affinities;
    private final List<RankCommand> started = new CopyOnWriteArrayList<>();

    /** After the first kill, the later ones are most likely the launcher's own. */
    private final AtomicBoolean hasSeenKill = new AtomicBoolean();

    /** Rank 0, if it runs here, reads {@code input}. */
    LocalNodeLauncher(Share share, Redirect input) throws IOException {
        this.share = share;
        this.input = input;
        affinities = new Affinities(share.nodes().isEmpty() ? Binding.NONE : share.binding(), Network.hostName());
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment.putAll(share.environment());
        Settings settings = new Settings(environment, Map.of());
        LinkKind link = settings.get(Settings.TRANSPORT);
        Network network = settings.network();
        // The chosen interface is for ranks. A login node may well lack it.
        Network usable = share.nodes().isEmpty() ? new Network("", network.firstPort(), network.lastPort()) : network;
        beacon = share.spansHosts() ? new Beacon(usable) : null;
        directory = JobDirectory.create(JobDirectory.root(settings), minimumSharedBytes(link));
        reaper = new Reaper(directory.path());
        processes = new ProcessGroup(reaper);
        site = new Site(Network.hostName(), directory.path().toString(), beacon == null ? "" : beacon.card());
        for (int node : Set.copyOf(share.nodes())) {
            Path files = Files.createDirectory(nodeDirectory(site, node));
            if (link == LinkKind.IPC) {
                drivers.add(IpcDriver.start(files, Collections.frequency(share.nodes(), node)));
            }
        }
    }

    static Path nodeDirectory(Site site, int node) {
        return Path.of(site.directory(), "node-" + node);
    }

    private long minimumSharedBytes(LinkKind link) {
        return share.nodes().stream()
                .distinct()
                .mapToInt(node -> Collections.frequency(share.nodes(), node))
                .mapToLong(ranks -> MemoryBudget.minimumBytes(ranks, share.size() - ranks, link))
                .sum();
    }

    @Override
    public Site site() {
        return site;
    }

    @Override
    public List<String> reach(List<String> beacons) throws IOException {
        List<String> addresses = new ArrayList<>();
        for (String card : beacons) {
            addresses.add(Beacon.reach(card));
        }
        return addresses;
    }

    @Override
    public void start(int rank, RankCommand task, Listener listener) throws IOException {
        closeBeacon();
        ProcessBuilder builder = new ProcessBuilder()
                .directory(workingDirectory(task))
                .redirectInput(rank == 0 ? input : Redirect.from(new File("/dev/null")));
        builder.environment().putAll(share.environment());
        builder.environment().putAll(task.environment());
        int localRank = started.size();
        builder.environment()
                .putAll(ControlAddress.localEnvironment(localRank, share.nodes().size()));
        started.add(new RankCommand(task.program(), task.jvmOptions(), builder.environment(), task.directory()));
        int cores = affinities.shareOf(localRank, share.nodes().size());
        List<String> options = GarbageCollector.before(task.jvmOptions(), task.program(), builder.environment(), cores);
        List<Object> key = List.of(task.program(), options);
        if (!commandLines.containsKey(key)) {
            commandLines.put(key, task.program().commandLine(directory.path(), options));
        }
        builder.command(affinities.commandLine(localRank, Objects.requireNonNull(commandLines.get(key))));
        Process process = processes.start(rank, builder);
        listener.onStart(rank, process.getInputStream(), process.getErrorStream());
        if (share.binding().isReported()) {
            listener.onNote(rank, "rank " + rank + " on " + site.name() + " " + affinities.describe(localRank));
        }
        processes.onExit(rank, status -> onExit(rank, status, listener));
    }

    private void onExit(int rank, int status, Listener listener) {
        if (status == KILLED && !hasSeenKill.getAndSet(true)) {
            HeapAdvice.of(site.name(), started).ifPresent(advice -> listener.onNote(rank, advice));
        }
        listener.onExit(rank, status);
    }

    private @Nullable File workingDirectory(RankCommand task) {
        File wanted = Path.of(share.directory()).resolve(task.directory()).toFile();
        if (!wanted.isDirectory() && !task.directory().isEmpty()) {
            throw new LaunchException(site.name() + " has no directory " + wanted);
        }
        return wanted.isDirectory() ? wanted : null;
    }

    OutputStream inputOfFirstRank() {
        return processes.get(0).getOutputStream();
    }

    @Override
    public void kill(int rank) {
        hasSeenKill.set(true);
        processes.kill(rank);
    }

    @Override
    public void stop() {
        hasSeenKill.set(true);
        processes.stop();
    }

    private void closeBeacon() throws IOException {
        if (beacon != null) {
            beacon.close();
        }
    }

    @Override
    public void close() throws IOException {
        try (directory;
                reaper) {
            drivers.forEach(IpcDriver::close);
            closeBeacon();
        }
    }
}
