package io.tutti.internal.launcher;

import io.tutti.Mpi;
import io.tutti.error.MpiException;
import io.tutti.internal.launcher.program.Installation;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code tutti} command. */
@Command(
        name = "tutti",
        description = "Runs parallel Java programs.",
        synopsisSubcommandLabel = "COMMAND",
        footer = {"%nTry:  tutti run -n 4 --local-nodes 2 heat", "More: tutti COMMAND --help"})
public final class Tutti {
    private final Installation installation = new Installation();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    public static void main(String[] args) {
        System.exit(commandLine(args).execute(args));
    }

    private static CommandLine commandLine(String[] args) {
        Tutti tutti = new Tutti();
        CommandLine commands = new CommandLine(tutti).addSubcommand(RunCommand.create(tutti.installation));
        // Reading the options of the other commands would delay every job by a tenth of a second.
        if (args.length == 0 || !args[0].equals("run")) {
            commands.getCommandSpec().version(Mpi.libraryVersion());
            BenchCommand.create(tutti.installation).ifPresent(commands::addSubcommand);
            commands.addSubcommand(new TuneCommand(tutti.installation))
                    .addSubcommand(new InfoCommand())
                    .addSubcommand(new StatusCommand())
                    .addSubcommand(new ReportCommand());
        }
        return commands.setExpandAtFiles(false)
                .setPosixClusteredShortOptionsAllowed(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOverwrittenOptionsAllowed(true)
                .setUsageHelpWidth(100)
                .setUsageHelpLongOptionsMaxWidth(26)
                .setParameterExceptionHandler((problem, words) -> reportBadUsage(problem))
                .setExecutionExceptionHandler(Tutti::reportFailedLaunch);
    }

    @Command(name = "classpath", description = "Print the class path that a program needs.")
    void classpath() {
        System.out.println(String.join(File.pathSeparator, installation.library()));
    }

    @Command(name = "jvm-flags", description = "Print the JVM flags that a rank needs.")
    void jvmFlags() {
        System.out.println(String.join(" ", Installation.jvmFlags()));
    }

    private static int reportBadUsage(ParameterException problem) {
        CommandLine command = problem.getCommandLine();
        PrintWriter err = command.getErr();
        err.println("tutti: " + inUsersWords(String.valueOf(problem.getMessage())));
        UnmatchedArgumentException.printSuggestions(problem, err);
        err.println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
        return ExitCode.USAGE;
    }

    /** Picocli lists an option's choices as Java's constants. */
    private static String inUsersWords(String complaint) {
        return Pattern.compile("\\[([A-Z_, ]+)] \\(case-insensitive\\)")
                .matcher(complaint)
                .replaceFirst(choices -> choices.group(1).toLowerCase(Locale.ROOT));
    }

    private static int reportFailedLaunch(Exception problem, CommandLine command, ParseResult parsed) throws Exception {
        if (problem instanceof LaunchException || problem instanceof MpiException) {
            command.getErr().println("tutti: " + problem.getMessage());
        } else if (problem instanceof IOException) {
            command.getErr().println("tutti: cannot start the job: " + problem);
        } else {
            throw problem;
        }
        return ExitCode.USAGE;
    }
}
