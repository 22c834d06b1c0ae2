package io.tutti.internal.launcher.job;

import io.tutti.internal.launcher.hosts.Binding;
import io.tutti.internal.launcher.hosts.Host;
import io.tutti.internal.runtime.settings.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The shape of a job: which ranks run where, joined how, for how long.
 *
 * @param hosts the host of each rank
 * @param nodes the node of each rank; a host is one node unless it stands in for several
 * @param environment what every rank gets, on top of its host's environment
 */
public record JobPlan(
        List<Host> hosts,
        List<Integer> nodes,
        Binding binding,
        Map<String, String> environment,
        Optional<Duration> timeout,
        OnFailure onFailure,
        Access access,
        Printing printing) {

    /** What becomes of the job when a rank dies. */
    public enum OnFailure {
        ABORT,
        CONTINUE
    }

    /** How to start an agent on another host: the remote shell's command line, and the JVM and cache there. */
    public record Access(String shell, String java, String cache) {}

    /** Whether lines start with their rank, and the directory that takes them in place of the launcher's streams. */
    public record Printing(boolean isTagged, Optional<Path> directory) {}

    public int ranks() {
        return hosts.size();
    }

    public Settings settings() {
        return new Settings(environment, Map.of());
    }
}
