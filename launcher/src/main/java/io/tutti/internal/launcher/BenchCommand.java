package io.tutti.internal.launcher;

import io.tutti.internal.launcher.job.Job;
import io.tutti.internal.launcher.job.JobPlan;
import io.tutti.internal.launcher.program.Installation;
import io.tutti.internal.launcher.program.Programs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * {@code tutti bench}. The benchmark lives with the samples and declares its own options. They are mixed in here, so
 * that one help page shows them and a mistake is reported once, before any rank starts.
 */
@Command(
        name = "bench",
        header = "Measure latency, message rate, bandwidth and collectives.",
        description = "%nWithout -n there are 2 ranks. Point-to-point cases run between the first and the last.%n",
        abbreviateSynopsis = true,
        sortOptions = false)
final class BenchCommand implements Callable<Integer> {
    private static final String BENCHMARK = "io.tutti.samples.bench.Bench";

    private final Installation installation;
    private final CommandSpec benchmark;

    @Mixin
    JobOptions job = new JobOptions();

    private BenchCommand(Installation installation, CommandSpec benchmark) {
        this.installation = installation;
        this.benchmark = benchmark;
    }

    /** The command, if the samples are installed. */
    static Optional<CommandLine> create(Installation installation) {
        return Installation.find(BENCHMARK).map(type -> {
            CommandSpec benchmark = CommandSpec.forAnnotatedObject(type);
            CommandLine command = new CommandLine(new BenchCommand(installation, benchmark));
            command.getCommandSpec().addMixin("benchmark", benchmark);
            return command;
        });
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        JobPlan plan = job.plan(2);
        if (plan.ranks() < 2) {
            throw new LaunchException("the benchmark needs at least 2 ranks, not " + plan.ranks());
        }
        List<String> arguments = new ArrayList<>();
        for (OptionSpec option : benchmark.options()) {
            option.originalStringValues().forEach(value -> arguments.add(option.longestName() + "=" + value));
        }
        return Job.run(plan, scratch -> new Programs(installation, ".", scratch).bundled(BENCHMARK, arguments));
    }
}
