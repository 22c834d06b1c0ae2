package io.tutti.internal.launcher;

import io.tutti.internal.launcher.job.RankCommand;
import io.tutti.internal.launcher.program.Installation;
import io.tutti.internal.launcher.program.Program;
import io.tutti.internal.launcher.program.Programs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Stack;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** One program of a job, which may have several, as in {@code A : B}. */
final class ProgramOptions {
    @Option(
            names = {"-cp", "-classpath", "--class-path"},
            paramLabel = "PATH",
            description = "The program's class path, to which Tutti's is added. Default: CLASSPATH, else '.'.")
    @Nullable
    String classPath;

    @Option(
            names = "-env",
            paramLabel = "NAME VALUE",
            hideParamSyntax = true,
            parameterConsumer = Assignment.class,
            description = "Give this program's ranks an environment variable.")
    List<String> assigned = new ArrayList<>();

    @Option(
            names = {"--wdir", "-wdir"},
            paramLabel = "DIR",
            description = "The program's working directory.")
    String directory = "";

    @Option(
            names = "-jar",
            paramLabel = "app.jar",
            parameterConsumer = Remainder.class,
            description = "Run a jar. The words after it are its arguments.")
    List<String> jar = new ArrayList<>();

    @Parameters(
            paramLabel = "PROGRAM [ARGS...]",
            hideParamSyntax = true,
            parameterConsumer = Remainder.class,
            description = "Looked up as a sample, a source file, a class, then a command such as java.")
    List<String> program = new ArrayList<>();

    /** Cuts this program's words off at a colon, and returns the colon with all that follows. */
    List<String> takeFurtherPrograms() {
        List<String> words = jar.isEmpty() ? program : jar;
        List<String> tail = words.subList(words.contains(":") ? words.indexOf(":") : words.size(), words.size());
        List<String> further = List.copyOf(tail);
        tail.clear();
        if (words.isEmpty()) {
            throw new LaunchException("name a program to run; see 'tutti run --help'");
        }
        return further;
    }

    /** A program that has no class path of its own gets that of the job's first program. */
    RankCommand task(Installation installation, ProgramOptions first, Path scratch)
            throws IOException, InterruptedException {
        String inherited =
                Objects.requireNonNullElse(first.classPath, System.getenv().getOrDefault("CLASSPATH", "."));
        Programs programs = new Programs(installation, Objects.requireNonNullElse(classPath, inherited), scratch);
        Program found = jar.isEmpty() ? programs.named(program) : programs.jar(jar);
        if (classPath != null && found.kind() == Program.Kind.COMMAND) {
            System.err.println("tutti: warning: -cp has no effect on " + program.get(0) + ", which is not java");
        }
        return new RankCommand(found, List.of(), variables(assigned), directory);
    }

    /** Reads {@code NAME=VALUE}, and a bare name as the variable of this process. */
    static Map<String, String> variables(List<String> assignments) {
        Map<String, String> variables = new HashMap<>();
        for (String assignment : assignments) {
            String[] pair = assignment.split("=", 2);
            String value = pair.length == 2 ? pair[1] : System.getenv(pair[0]);
            if (pair[0].isEmpty() || value == null) {
                throw new LaunchException("cannot pass on '" + assignment + "': there is no such variable");
            }
            variables.put(pair[0], value);
        }
        return variables;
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

    /** Takes a name and a value, even one that looks like an option. */
    static final class Assignment implements IParameterConsumer {
        @Override
        public void consumeParameters(Stack<String> unread, ArgSpec target, CommandSpec command) {
            if (unread.isEmpty() || (unread.size() == 1 && !unread.peek().contains("="))) {
                throw new ParameterException(
                        command.commandLine(), ((OptionSpec) target).longestName() + " takes a name and a value");
            }
            String name = unread.pop();
            target.<List<String>>getValue().add(name.contains("=") ? name : name + "=" + unread.pop());
        }
    }
}
