package io.tutti.internal.launcher;

import io.tutti.internal.launcher.job.RankCommand;
import io.tutti.internal.launcher.program.Program;
import io.tutti.internal.runtime.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options for the JVMs of some or all ranks. */
final class JvmOptions {
    private static final Pattern FOR_RANKS = Pattern.compile("(?:([\\d,-]*\\d):)?(-.*)", Pattern.DOTALL);
    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");
    private static final Pattern DEBUGGEE = Pattern.compile("(\\d{1,9})(?::(\\d{1,5}))?");

    @Option(
            names = {"--jvm-option", "-J"},
            paramLabel = "[RANKS:]OPTION",
            description = "A JVM option, such as -Xmx4g or 0,2-3:-Xmx8g. %%r stands for the rank.")
    List<String> options = new ArrayList<>();

    @Option(
            names = "--debug",
            paramLabel = "RANK[:PORT]",
            description = "Make a rank wait for a debugger on its host's loopback, by default on port 5005.")
    @Nullable
    String debuggee;

    @Option(names = "--mpj-args", description = "Put MPJ Express's three arguments before the program's own.")
    boolean hasMpjArgs;

    /** A rank at a breakpoint is silent, and must not count as lost. */
    List<String> variables() {
        return debuggee == null ? List.of() : List.of(Settings.DEADLINE.variable() + "=1d");
    }

    RankCommand applyTo(RankCommand task, int rank, int size) {
        List<String> chosen = new ArrayList<>();
        for (String option : options) {
            Matcher parts = match(FOR_RANKS, option, "a JVM option, such as -Xmx4g or 0,2-3:-Xmx8g");
            if (parts.group(1) == null || includes(parts.group(1), rank, size)) {
                chosen.add(parts.group(2).replace("%r", String.valueOf(rank)));
            }
        }
        if (debuggee != null) {
            Matcher parts = match(DEBUGGEE, debuggee, "a rank to debug, such as 0 or 0:5005");
            if (includes(parts.group(1), rank, size)) {
                String port = parts.group(2) == null ? "5005" : parts.group(2);
                chosen.add("-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=localhost:" + port);
            }
        }
        if (hasMpjArgs) {
            chosen.add("-Dmpi.mpjArgs=true");
        }
        if (!chosen.isEmpty() && task.program().kind() == Program.Kind.COMMAND) {
            throw new LaunchException(
                    "rank " + rank + " runs " + task.program().words().get(0) + ", which takes no JVM options");
        }
        Program program = hasMpjArgs
                ? task.program().withFirstArguments(List.of(String.valueOf(rank), String.valueOf(size), "tutti"))
                : task.program();
        return new RankCommand(program, chosen, task.environment(), task.directory());
    }

    private static boolean includes(String ranks, int rank, int size) {
        boolean isIncluded = false;
        for (String text : ranks.split(",", -1)) {
            Matcher range = match(RANGE, text, "a rank or a range of ranks");
            int first = Integer.parseInt(range.group(1));
            int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
            if (first > last || last >= size) {
                throw new LaunchException("'" + text + "' is not among the ranks from 0 to " + (size - 1));
            }
            isIncluded |= first <= rank && rank <= last;
        }
        return isIncluded;
    }

    private static Matcher match(Pattern pattern, String text, String expected) {
        Matcher matcher = pattern.matcher(text);
        if (!matcher.matches()) {
            throw new LaunchException("'" + text + "' is not " + expected);
        }
        return matcher;
    }
}
