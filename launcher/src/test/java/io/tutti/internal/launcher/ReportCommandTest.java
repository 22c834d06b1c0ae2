package io.tutti.internal.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.internal.tracing.format.Otf2.Role;
import io.tutti.internal.tracing.record.Definition.Member;
import io.tutti.internal.tracing.record.Definition.Routine;
import io.tutti.internal.tracing.record.Recorder;
import io.tutti.internal.tracing.record.TraceDirectory;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class ReportCommandTest {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @TempDir
    Path directory;

    @Test
    void reportsOnARankThatHasNotClosed() throws IOException {
        Recorder running = record();
        assertThat(report(directory.toString())).isZero();
        running.close();

        Path page = directory.resolve("report.html");
        assertThat(page).content().startsWith("<!DOCTYPE html>");
        assertThat(out.toString().strip()).isEqualTo(page.toString());
        assertThat(err.toString().replaceAll("\\d+\\.\\d{3} s", "T").lines())
                .containsExactly(
                        "tutti: 1 of 2 ranks ended early or had not ended yet.",
                        "tutti: Rank 0: killed or still running, last seen at T, outside MPI, after MPI_Init.",
                        "tutti: Ranks without events, which may have died: 1.");
    }

    @Test
    void explainsWhyItWritesNoPage() throws IOException {
        String trace = directory.toString();
        assertRefused("there is no trace at " + trace, trace);
        record().close();
        assertRefused("--from must be 0 or more, not -1.0", "--from=-1", trace);
        assertRefused("--from is 3600.0, but the trace ends at ", "--from=3600", trace);
        assertRefused("cannot write " + directory.resolve("no/page.html"), "-o", trace + "/no/page.html", trace);
        assertThat(directory.resolve("report.html")).doesNotExist();
    }

    private void assertRefused(String reason, String... arguments) {
        assertThatThrownBy(() -> report(arguments))
                .isInstanceOf(LaunchException.class)
                .hasMessageStartingWith(reason);
    }

    private Recorder record() throws IOException {
        TraceDirectory trace = new TraceDirectory(directory);
        trace.clear();
        Recorder recorder = new Recorder(trace, new Member(0, 2, "here"), 0);
        recorder.location()
                .enterCall(new Routine("MPI_Init", Role.FUNCTION), true)
                .close();
        return recorder;
    }

    private int report(String... arguments) {
        ReportCommand command = new ReportCommand();
        new CommandLine(command)
                .setOut(new PrintWriter(out, true))
                .setErr(new PrintWriter(err, true))
                .parseArgs(arguments);
        return command.call();
    }
}
