package io.tutti.internal.launcher;

import io.tutti.internal.launcher.hosts.Host;
import io.tutti.internal.launcher.job.JobPlan;
import io.tutti.internal.runtime.settings.Setting;
import io.tutti.internal.runtime.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of every command that starts a job. */
final class JobOptions {
    private static final int MAX_RANKS = 4096;

    /** The link within a node. Between nodes it is always UDP. */
    enum Transport {
        AUTO,
        RING,
        IPC,
        UDP
    }

    @Option(
            names = {"-n", "-np", "--np"},
            paramLabel = "N",
            description = "The number of ranks, up to " + MAX_RANKS + ".")
    @Nullable
    Integer ranks;

    @Option(
            names = "--local-nodes",
            paramLabel = "K",
            description = "Treat this machine as K nodes, with UDP between them.")
    int nodes = 1;

    @Option(
            names = "--transport",
            paramLabel = "T",
            description = "The link within a node: auto (the default, which is ring), ring, ipc or udp.")
    @Nullable
    Transport transport;

    @Option(
            names = {"--interface", "-iface"},
            paramLabel = "NAME",
            description = "The network interface between hosts, by name, address or subnet. Default: one that answers.")
    @Nullable
    String networkInterface;

    @Option(names = "--ports", paramLabel = "FIRST-LAST", description = "The TCP and UDP ports to listen on.")
    @Nullable
    String ports;

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            defaultValue = "${env:MPIEXEC_TIMEOUT}",
            description = "End the job after this long, with status 124, and show what each rank was doing.")
    @Nullable
    Double timeout;

    @Option(
            names = "--on-failure",
            paramLabel = "MODE",
            description = "When a rank dies: abort (the default) or continue.")
    JobPlan.OnFailure onFailure = JobPlan.OnFailure.ABORT;

    @Option(
            names = "--deadlock",
            paramLabel = "MODE",
            description = "When ranks wait for each other: warn (the default), abort or off.")
    Settings.@Nullable Deadlock deadlock;

    @Option(names = "--trace", paramLabel = "DIR", description = "Record the job in DIR/traces.otf2.")
    @Nullable
    Path trace;

    @Option(
            names = "-x",
            paramLabel = "NAME[=VALUE]",
            description = "Give every rank an environment variable. Without a value, pass on this shell's.")
    List<String> exported = new ArrayList<>();

    @Option(
            names = "-genv",
            paramLabel = "NAME VALUE",
            hideParamSyntax = true,
            parameterConsumer = ProgramOptions.Assignment.class,
            description = "The same as -x NAME=VALUE.")
    List<String> assigned = new ArrayList<>();

    @Option(
            names = {"--tag-output", "-l", "-prepend-rank"},
            description = "Start each line of output with its rank.")
    boolean isTagged;

    @Option(
            names = "--output-filename",
            paramLabel = "DIR",
            description = "Write the output to DIR/rank.N.out and DIR/rank.N.err.")
    @Nullable
    Path outputDirectory;

    @Mixin
    SettingOptions settings = new SettingOptions();

    @Mixin
    HostOptions where = new HostOptions();

    @Mixin
    McaOptions mca = new McaOptions();

    // Other launchers need these to do what Tutti does anyway.
    @Option(
            names = {"--oversubscribe", "--allow-run-as-root"},
            hidden = true)
    boolean isPermissive;

    /** Checks the options. {@code defaultRanks} counts only where neither {@code -n} nor any slots are given. */
    JobPlan plan(int defaultRanks) throws IOException {
        Integer perNode = where.slotsPerNode();
        if (perNode != null && (perNode < 1 || perNode > MAX_RANKS)) {
            throw new LaunchException("-ppn must be from 1 to " + MAX_RANKS + ", not " + perNode);
        }
        if (nodes != 1 && where.namesHosts()) {
            throw new LaunchException("--local-nodes is for a job without hosts");
        }
        List<Host> named = nodes == 1 ? where.hosts(System.getenv()) : List.of();
        long slots = !named.isEmpty()
                ? named.stream().mapToLong(Host::slots).sum()
                : perNode != null ? (long) perNode * nodes : Math.max(defaultRanks, nodes);
        long wanted = ranks != null ? ranks : slots;
        if (wanted < 1 || wanted > MAX_RANKS) {
            throw new LaunchException("-n must be from 1 to " + MAX_RANKS + ", not " + wanted);
        }
        int size = (int) wanted;
        if (nodes < 1 || nodes > size) {
            throw new LaunchException("--local-nodes must be from 1 to the " + size + " ranks, not " + nodes);
        }
        if (timeout != null && (timeout.isNaN() || timeout <= 0)) {
            throw new LaunchException("--timeout must be more than 0 seconds, not " + timeout);
        }
        List<Host> hosts = where.mapping().deal(size, named.isEmpty() ? List.of(new Host(Host.LOCAL, size)) : named);
        List<Host> used = hosts.stream().distinct().toList();
        Map<String, String> environment = environment();
        return new JobPlan(
                hosts,
                nodes == 1 ? hosts.stream().map(used::indexOf).toList() : localNodes(size),
                where.binding(),
                environment,
                Optional.ofNullable(timeout).map(seconds -> Duration.ofNanos((long) (seconds * 1e9))),
                onFailure,
                where.access(new Settings(environment, Map.of())),
                new JobPlan.Printing(isTagged, Optional.ofNullable(outputDirectory)));
    }

    /** The node of each rank, as evenly as possible. */
    private List<Integer> localNodes(int size) {
        List<Host> standIns = new ArrayList<>();
        for (int node = 0; node < nodes; node++) {
            standIns.add(new Host(String.valueOf(node), size / nodes + (node < size % nodes ? 1 : 0)));
        }
        return where.mapping().deal(size, standIns).stream()
                .map(standIns::indexOf)
                .toList();
    }

    /** What every rank gets: Tutti's variables here, those that the options name, and all settings as variables. */
    private Map<String, String> environment() {
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment.keySet().removeIf(name -> !name.startsWith("TUTTI_") || name.equals("TUTTI_JOB"));
        environment.putAll(ProgramOptions.variables(exported));
        environment.putAll(ProgramOptions.variables(assigned));
        mca.applyTo(environment);
        set(environment, Settings.TRANSPORT, transport);
        set(environment, Settings.INTERFACE, networkInterface);
        set(environment, Settings.PORTS, ports);
        set(environment, Settings.REMOTE_SHELL, where.shell);
        set(environment, Settings.DEADLOCK, deadlock);
        set(environment, Settings.TRACE, trace);
        Settings all = settings.over(environment);
        environment.putAll(all.asVariables());
        if (!all.get(Settings.TRACE).isEmpty()) {
            // The launcher and all ranks write one trace, whatever their working directories.
            set(environment, Settings.TRACE, Path.of(all.get(Settings.TRACE)).toAbsolutePath());
        }
        return environment;
    }

    private static void set(Map<String, String> environment, Setting<?> setting, @Nullable Object value) {
        if (value != null) {
            environment.put(
                    setting.variable(),
                    value instanceof Enum<?> choice ? choice.name().toLowerCase(Locale.ROOT) : value.toString());
        }
    }
}
