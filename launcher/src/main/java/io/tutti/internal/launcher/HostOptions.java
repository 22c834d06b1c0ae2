package io.tutti.internal.launcher;

import io.tutti.internal.launcher.hosts.Allocation;
import io.tutti.internal.launcher.hosts.Binding;
import io.tutti.internal.launcher.hosts.Host;
import io.tutti.internal.launcher.hosts.HostFile;
import io.tutti.internal.launcher.hosts.MapBy;
import io.tutti.internal.launcher.hosts.Mapping;
import io.tutti.internal.launcher.job.JobPlan;
import io.tutti.internal.launcher.program.Program;
import io.tutti.internal.runtime.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say which hosts a job uses, under the names that users know from other MPIs. */
final class HostOptions {
    @Option(
            names = {"--hostfile", "-f", "-hostfile", "-machinefile", "--machinefile", "-machinesfile"},
            paramLabel = "FILE",
            description = "The hosts, one on each line. Default: the Slurm or PBS allocation, else this machine.")
    @Nullable
    Path file;

    @Option(
            names = {"--hosts", "-H", "--host", "-hosts", "-host"},
            paramLabel = "A,B:4",
            description = "The hosts, each with one slot unless it says more.")
    List<String> lists = new ArrayList<>();

    @Option(
            names = {"-ppn", "-N", "--npernode"},
            paramLabel = "N",
            description = "Give every host N slots.")
    @Nullable
    Integer perNode;

    @Option(
            names = {"--map-by", "-map-by"},
            paramLabel = "HOW",
            description = "slot (the default) fills one host after another, and node deals ranks to them in turn."
                    + " core, socket and numa deal a host's ranks to those, and bind them. ppr:N:node is -ppn N.")
    String mapBy = "slot";

    @Option(
            names = {"--bind-to", "-bind-to"},
            paramLabel = "PART",
            description = "Keep each rank on one core, socket or numa node. Default: none.")
    Binding.@Nullable Level bindTo;

    @Option(
            names = {"--report-bindings", "-report-bindings"},
            description = "Print the processors that each rank may use.")
    boolean reportsBindings;

    @Option(
            names = "--remote-shell",
            paramLabel = "COMMAND",
            description = "What runs a command on a host. Default: the setting remote-shell, which is ssh.")
    @Nullable
    String shell;

    @Option(
            names = "--remote-java",
            paramLabel = "PATH",
            description = "Java on other hosts. Default: where it is here, else JAVA_HOME or the PATH there.")
    String java = Program.JAVA;

    @Option(
            names = "--remote-cache",
            paramLabel = "DIR",
            description = "Where other hosts keep the jars sent to them.%nDefault: ~/.cache/tutti.")
    String cache = "";

    boolean namesHosts() {
        return file != null || !lists.isEmpty();
    }

    Mapping mapping() {
        return MapBy.parse(mapBy).mapping();
    }

    @Nullable
    Integer slotsPerNode() {
        return perNode != null ? perNode : MapBy.parse(mapBy).perNode();
    }

    /** Each of --bind-to and --map-by is the default of the other. */
    Binding binding() {
        Binding.Level spread = MapBy.parse(mapBy).spread();
        Binding.Level level = Objects.requireNonNullElse(bindTo, spread);
        return new Binding(level, spread == Binding.Level.NONE ? level : spread, reportsBindings);
    }

    /** Empty if neither the user nor a scheduler names any. */
    List<Host> hosts(Map<String, String> environment) throws IOException {
        if (file != null && !lists.isEmpty()) {
            throw new LaunchException("give --hostfile or --hosts, not both");
        }
        List<Host> entries = file != null
                ? HostFile.read(file)
                : lists.isEmpty() ? Allocation.hosts(environment) : HostFile.list(String.join(",", lists));
        List<Host> recognized = new ArrayList<>();
        for (Host host : Mapping.merge(entries)) {
            recognized.add(host.recognized(environment));
        }
        Integer slots = slotsPerNode();
        return Mapping.merge(recognized).stream()
                .map(host -> slots == null ? host : host.withSlots(slots))
                .toList();
    }

    JobPlan.Access access(Settings settings) {
        return new JobPlan.Access(settings.get(Settings.REMOTE_SHELL), java, cache);
    }
}
