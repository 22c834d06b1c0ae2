package io.tutti.internal.launcher;

import io.tutti.internal.launcher.job.Job;
import io.tutti.internal.launcher.job.JobPlan;
import io.tutti.internal.launcher.job.RankCommand;
import io.tutti.internal.launcher.program.Installation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code tutti run}. */
@Command(
        name = "run",
        header = "Run a program as a job of several ranks.",
        customSynopsis = {
            "tutti run [OPTIONS] (SAMPLE | File.java | MainClass | -jar app.jar | COMMAND) [ARGS...]",
            "                 [: -n N PROGRAM [ARGS...]]..."
        },
        description = "%nWithout -n there is a rank for each slot of the hosts, or else for each core. Rank 0 reads"
                + " standard input. The first rank that fails ends the job, which exits with that rank's status.%n",
        sortOptions = false,
        footerHeading = "%nSamples:%n")
final class RunCommand implements Callable<Integer> {
    private final Installation installation;

    @Mixin
    JobOptions job = new JobOptions();

    @Mixin
    JvmOptions jvm = new JvmOptions();

    @Mixin
    ProgramOptions program = new ProgramOptions();

    /** A program and its share of the ranks. */
    @Command(name = "tutti run")
    static final class Part {
        @Option(names = {"-n", "-np", "--np"})
        int ranks = 1;

        @Mixin
        ProgramOptions program = new ProgramOptions();
    }

    private RunCommand(Installation installation) {
        this.installation = installation;
    }

    static CommandLine create(Installation installation) {
        CommandLine command = new CommandLine(new RunCommand(installation));
        String[] samples = installation.samples().stream()
                .map(sample -> String.format("  %-12s%s", sample.name(), sample.summary()))
                .toArray(String[]::new);
        command.getCommandSpec().usageMessage().footer(samples);
        return command;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<Part> parts = parts();
        if (parts.size() > 1) {
            job.ranks = (int) Math.min(
                    Integer.MAX_VALUE,
                    parts.stream().mapToLong(part -> part.ranks).sum());
        }
        job.exported.addAll(0, jvm.variables());
        JobPlan plan = job.plan(Runtime.getRuntime().availableProcessors());
        if (parts.size() == 1) {
            parts.get(0).ranks = plan.ranks();
        }
        return Job.runTasks(plan, scratch -> tasks(parts, plan.ranks(), scratch));
    }

    private List<Part> parts() {
        Part part = new Part();
        part.ranks = Objects.requireNonNullElse(job.ranks, 1);
        part.program = program;
        List<Part> parts = new ArrayList<>(List.of(part));
        List<String> rest = program.takeFurtherPrograms();
        while (!rest.isEmpty()) {
            Part next = new Part();
            new CommandLine(next)
                    .setExpandAtFiles(false)
                    .parseArgs(rest.stream().skip(1).toArray(String[]::new));
            parts.add(next);
            rest = next.program.takeFurtherPrograms();
        }
        if (parts.size() > 1 && parts.stream().anyMatch(each -> each.ranks < 1)) {
            throw new LaunchException("-n must be at least 1 for each program");
        }
        return parts;
    }

    private List<RankCommand> tasks(List<Part> parts, int size, Path scratch) throws IOException, InterruptedException {
        List<RankCommand> tasks = new ArrayList<>();
        for (Part part : parts) {
            RankCommand task = part.program.task(installation, program, scratch);
            for (int i = 0; i < part.ranks; i++) {
                tasks.add(SettingOptions.checked(jvm.applyTo(task, tasks.size(), size)));
            }
        }
        return tasks;
    }
}
