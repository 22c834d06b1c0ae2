package io.tutti.internal.launcher;

import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import io.tutti.Mpi;
import io.tutti.error.MpiException;
import io.tutti.internal.api.Tuner;
import io.tutti.internal.launcher.job.Job;
import io.tutti.internal.launcher.job.JobPlan;
import io.tutti.internal.launcher.program.Installation;
import io.tutti.internal.launcher.program.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** {@code tutti tune}. It checks its options once, and then starts ranks that run {@link Trials} with them. */
@Command(
        name = "tune",
        header = "Measure the algorithms of collectives, and write rules that choose the fastest.",
        description = "%nGive the ranks and nodes of your real jobs: the rules apply to that layout alone.%n",
        abbreviateSynopsis = true,
        sortOptions = false)
public final class TuneCommand implements Callable<Integer> {
    private static final double MAX_SECONDS = 3600;

    private final Installation installation;

    @Mixin
    JobOptions job = new JobOptions();

    @Mixin
    Trials trials = new Trials();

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
                plan, scratch -> new Programs(installation, ".", scratch).bundled(Trials.class.getName(), arguments));
    }

    /** What is measured, and the program of a rank. */
    public static final class Trials {
        @Option(
                names = {"-o", "--output"},
                paramLabel = "FILE",
                description = "The rules file to write. Default: ${DEFAULT-VALUE}.")
        Path output = Path.of("tutti-rules.json");

        @Option(
                names = "--collectives",
                split = ",",
                paramLabel = "NAME",
                defaultValue = "barrier,bcast,reduce,allreduce,allgather,alltoall,reduce_scatter_block,iallreduce",
                description = "The collectives to tune. Default: ${DEFAULT-VALUE}.")
        List<String> collectives = List.of();

        @Option(
                names = "--sizes",
                split = ",",
                paramLabel = "BYTES",
                converter = Size.class,
                defaultValue = "8,1K,16K,128K,1M",
                description = "The sizes of a vector or of one rank's block. Default: ${DEFAULT-VALUE}.")
        List<Long> sizes = List.of();

        @Option(
                names = "--seconds",
                paramLabel = "SECONDS",
                description = "How long each candidate runs at each size. Default: ${DEFAULT-VALUE}.")
        double seconds = 0.15;

        /** Runs one rank. */
        public static void main(String[] args) throws IOException {
            Trials trials = CommandLine.populateCommand(new Trials(), args);
            try (Mpi mpi = Mpi.init()) {
                boolean speaks = mpi.world().rank() == 0;
                Duration each = Duration.ofNanos((long) (trials.seconds * 1e9));
                String rules = mpi.world()
                        .algorithms()
                        .tune(trials.collectives, trials.sizes, each, speaks ? System.out::println : line -> {});
                if (speaks) {
                    Files.writeString(trials.output, rules);
                    System.out.println("To use the rules, set TUTTI_RULES to " + trials.output);
                }
            }
        }
    }

    static final class Size implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            try {
                return ConfigFactory.parseMap(Map.of("size", text)).getBytes("size");
            } catch (ConfigException e) {
                throw new TypeConversionException("'" + text + "' is not a size, such as 8 or 64K");
            }
        }
    }
}
