package io.tutti.internal.launcher;

import io.tutti.internal.launcher.job.Job;
import io.tutti.internal.launcher.program.Installation;
import io.tutti.internal.launcher.program.Programs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Stack;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tutti run}. */
@Command(
        name = "run",
        header = "Run a program as a job of several ranks.",
        customSynopsis = "tutti run [OPTIONS] (SAMPLE | File.java | MainClass | -jar app.jar | COMMAND) [ARGS...]",
        description = "%nWithout -n there is a rank for each core. Rank 0 reads standard input. The first rank that"
                + " fails ends the job, which exits with that rank's status.%n",
        sortOptions = false,
        footerHeading = "%nSamples:%n")
final class RunCommand implements Callable<Integer> {
    private final Installation installation;

    @Mixin
    JobOptions job = new JobOptions();

    @Option(
            names = {"-cp", "-classpath", "--class-path"},
            paramLabel = "PATH",
            description = "The program's class path, to which Tutti's is added. Default: CLASSPATH, else '.'.")
    String classPath = System.getenv().getOrDefault("CLASSPATH", ".");

    @Option(
            names = "-jar",
            paramLabel = "app.jar",
            parameterConsumer = Remainder.class,
            description = "Run a jar. All that follows it are its arguments.")
    List<String> jar = new ArrayList<>();

    @Parameters(
            paramLabel = "PROGRAM [ARGS...]",
            hideParamSyntax = true,
            parameterConsumer = Remainder.class,
            description = "Looked up as a sample, a source file, a class, then a command. For JVM options, give a"
                    + " whole command line: java -Xmx4g -cp app.jar Main.")
    List<String> program = new ArrayList<>();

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
        if (jar.isEmpty() && program.isEmpty()) {
            throw new LaunchException("name a program to run; see 'tutti run --help'");
        }
        return Job.run(job.plan(Runtime.getRuntime().availableProcessors()), scratch -> {
            Programs programs = new Programs(installation, classPath, scratch);
            return jar.isEmpty() ? programs.named(program) : programs.jar(jar);
        });
    }

    /** Takes all that is left of the command line, so that none of it is read as an option of ours. */
    static final class Remainder implements IParameterConsumer {
        @Override
        public void consumeParameters(Stack<String> unread, ArgSpec target, CommandSpec command) {
            List<String> words = target.getValue();
            while (!unread.isEmpty()) {
                words.add(unread.pop());
            }
        }
    }
}
