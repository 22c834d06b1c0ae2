package io.tutti.internal.launcher;

import io.tutti.internal.launcher.job.JobPlan;
import io.tutti.internal.launcher.job.JobPlan.Transport;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that starts a job. */
final class JobOptions {
    private static final int MAX_RANKS = 4096;

    @Option(
            names = {"-n", "-np"},
            paramLabel = "N",
            description = "The number of ranks.")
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
    Transport transport = Transport.AUTO;

    @Option(names = "--timeout", paramLabel = "SECONDS", description = "End the job after this long, with status 124.")
    @Nullable
    Double timeout;

    @Option(
            names = "--on-failure",
            paramLabel = "MODE",
            description = "When a rank dies: abort (the default) or continue.")
    JobPlan.OnFailure onFailure = JobPlan.OnFailure.ABORT;

    JobPlan plan(int defaultRanks) {
        int size = ranks != null ? ranks : Math.max(defaultRanks, nodes);
        if (size < 1 || size > MAX_RANKS) {
            throw new LaunchException("-n must be from 1 to " + MAX_RANKS + ", not " + size);
        }
        if (nodes < 1 || nodes > size) {
            throw new LaunchException("--local-nodes must be from 1 to the " + size + " ranks, not " + nodes);
        }
        if (timeout != null && (timeout.isNaN() || timeout <= 0)) {
            throw new LaunchException("--timeout must be more than 0 seconds, not " + timeout);
        }
        Optional<Duration> limit = Optional.ofNullable(timeout).map(s -> Duration.ofNanos((long) (s * 1e9)));
        return new JobPlan(size, nodes, transport, limit, onFailure);
    }
}
