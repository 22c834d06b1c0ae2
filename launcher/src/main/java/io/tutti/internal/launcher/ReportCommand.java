package io.tutti.internal.launcher;

import io.tutti.internal.tracing.read.Archive;
import io.tutti.internal.tracing.read.ArchiveException;
import io.tutti.internal.tracing.record.TraceDirectory;
import io.tutti.internal.tracing.report.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code tutti report}. */
@Command(
        name = "report",
        header = "Write an HTML page about a trace.",
        description = "%nIt shows a timeline, the time per call, the communication, and who waited for whom.%n",
        sortOptions = false)
final class ReportCommand implements Callable<Integer> {
    @Parameters(paramLabel = "DIR", description = "The directory that 'tutti run --trace DIR' wrote.")
    Path trace = Path.of("");

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "The page to write. Default: DIR/report.html.")
    @Nullable
    Path output;

    @Option(
            names = "--from",
            paramLabel = "SECONDS",
            description = "Where the timeline begins. It holds a million calls and messages. Default: 0.")
    double from;

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public Integer call() {
        if (!(from >= 0)) {
            throw new LaunchException("--from must be 0 or more, not " + from);
        }
        Archive archive = open();
        Duration start = Duration.ofNanos((long) (from * 1e9));
        Report report = Report.of(archive, start);
        if (start.compareTo(report.duration()) > 0) {
            double seconds = report.duration().toNanos() / 1e9;
            throw new LaunchException("--from is " + from + ", but the trace ends at " + seconds + " s");
        }
        Path page = output == null ? archive.directory().resolve("report.html") : output;
        try {
            Files.writeString(page, report.html());
        } catch (IOException e) {
            throw new LaunchException("cannot write " + page + "; give another --output (" + e + ")");
        }
        report.notes().forEach(this::warn);
        spec.commandLine().getOut().println(page);
        return ExitCode.OK;
    }

    /** A note may quote the program's own names, which must not steer the terminal. */
    private void warn(String note) {
        spec.commandLine().getErr().println("tutti: " + note.replaceAll("\\p{Cc}", "?"));
    }

    private Archive open() {
        try {
            // Killed and running ranks have not added their events to the archive.
            if (Files.isDirectory(trace)) {
                new TraceDirectory(trace).salvage();
            }
        } catch (IOException e) {
            warn("cannot add the ranks that have not closed to " + trace + " (" + e + ")");
        }
        try {
            return Archive.open(trace);
        } catch (ArchiveException e) {
            throw new LaunchException(String.valueOf(e.getMessage()));
        } catch (IOException e) {
            throw new LaunchException("cannot read " + trace + " (" + e + ")");
        }
    }
}
