package io.tutti.internal.launcher;

import io.tutti.error.MpiException;
import io.tutti.internal.api.Tuner;
import io.tutti.internal.launcher.job.Job;
import io.tutti.internal.launcher.job.JobPlan;
import io.tutti.internal.launcher.program.Installation;
import io.tutti.internal.launcher.program.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code tutti tune}. It checks its options once, and then starts ranks that run {@link TuningProgram} with them. */
@Command(
        name = "tune",
        header = "Measure the algorithms of collectives, and write rules that choose the fastest.",
        description = "%nGive the ranks and nodes of your real jobs: the rules apply to that layout alone.%n",
        abbreviateSynopsis = true,
        sortOptions = false)
final class TuneCommand implements Callable<Integer> {
    private static final double MAX_SECONDS = 3600;

    private final Installation installation;

    @Mixin
    JobOptions job = new JobOptions();

    @Mixin
    TuningProgram trials = new TuningProgram();

    @Option(names = "--force", description = "Replace the file if it exists.")
    boolean force;

    TuneCommand(Installation installation) {
        this.installation = installation;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        JobPlan plan = job.plan(Math.max(2, Runtime.getRuntime().availableProcessors()));
        if (plan.ranks() < 2) {
            throw new LaunchException("tuning needs at least 2 ranks, not " + plan.ranks());
        }
        if (!(trials.seconds >= 0 && trials.seconds <= MAX_SECONDS)) {
            throw new LaunchException("--seconds must be from 0 to " + MAX_SECONDS + ", not " + trials.seconds);
        }
        try {
            Tuner.shapesOf(trials.collectives, trials.sizes);
        } catch (MpiException e) {
            throw new LaunchException(String.valueOf(e.getMessage()));
        }
        Path file = trials.output.toAbsolutePath();
        Path directory = file.resolveSibling("");
        if (Files.isDirectory(file) || !Files.isDirectory(directory) || !Files.isWritable(directory)) {
            throw new LaunchException("cannot write the file " + trials.output);
        }
        if (Files.exists(file) && !force) {
            throw new LaunchException(trials.output + " exists; give --force to replace it, or another --output");
        }
        List<String> arguments = List.of(
                "--output=" + file,
                "--collectives=" + String.join(",", trials.collectives),
                "--sizes=" + trials.sizes.stream().map(String::valueOf).collect(Collectors.joining(",")),
                "--seconds=" + trials.seconds);
        return Job.run(
                plan,
                scratch -> new Programs(installation, ".", scratch).bundled(TuningProgram.class.getName(), arguments));
    }
}
