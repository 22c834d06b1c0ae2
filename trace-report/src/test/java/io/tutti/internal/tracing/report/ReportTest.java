package io.tutti.internal.tracing.report;

import static io.tutti.internal.tracing.read.MadeUpTrace.WORLD;
import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.internal.tracing.format.Otf2.CollectiveOp;
import io.tutti.internal.tracing.format.Otf2.Role;
import io.tutti.internal.tracing.read.Archive;
import io.tutti.internal.tracing.read.ArchiveException;
import io.tutti.internal.tracing.read.MadeUpTrace;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReportTest {
    @TempDir
    Path directory;

    @Test
    void holdsNoMarkupFromTheTraceAndRefersToNothingElse() throws IOException {
        MadeUpTrace trace = new MadeUpTrace(directory, 1);
        trace.rank(0)
                .enter(0, "</script><img src=x onerror=alert(1)> {{script}}", Role.CODE)
                .leave(10);
        trace.write();

        assertThat(report().html()).startsWith("<!DOCTYPE html>").doesNotContain("<img", "{{", "src=", "href=", "://");
    }

    @Test
    void notesWhatAFailedJobLeftUndone() throws IOException {
        MadeUpTrace trace = new MadeUpTrace(directory, 3);
        trace.rank(0)
                .send(0, 10, 1, WORLD, 8)
                .send(10, 20, 2, WORLD, 8)
                .collective(20, 90, CollectiveOp.BARRIER, WORLD, -1);
        trace.rank(1).enter(5, "MPI_Recv", Role.POINT_TO_POINT);
        trace.write();
        // The writer has added a timestamp and a leave, of 9 and 2 bytes, before the two that end the file.
        byte[] whole = Files.readAllBytes(eventsOf(1));
        byte[] neverLeft = Arrays.copyOf(whole, whole.length - 11);
        System.arraycopy(whole, whole.length - 2, neverLeft, neverLeft.length - 2, 2);
        Files.write(eventsOf(1), neverLeft);

        assertThat(report().notes())
                .containsExactly(
                        "Ranks without events, which may have died: 2.",
                        "Never left, and so counted to the end of the trace: MPI_Recv on rank 1.",
                        "Sends without a recorded receive: 2.",
                        "Collective calls without all their partners: 1.");
    }

    @Test
    void showsWhatIsLeftOfMissingAndTruncatedFiles() throws IOException {
        writeExchange();
        Files.write(eventsOf(0), Arrays.copyOf(Files.readAllBytes(eventsOf(0)), 52));
        Files.delete(eventsOf(1));

        Report report = report();

        assertThat(report.duration()).isEqualTo(Duration.ofNanos(20));
        assertThat(report.notes())
                .contains(
                        "A thread of rank 1 is left out: " + eventsOf(1) + " is missing.",
                        "A thread of rank 0 is shown only in part: " + eventsOf(0)
                                + " is cut short, or damaged, at byte 49.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"traces.otf2", "traces.def", "traces/0.def", "traces/0.evt"})
    void givesAPageOrAClearErrorWhicheverByteIsDamaged(String name) throws IOException {
        writeExchange();
        Path file = directory.resolve(name);
        byte[] whole = Files.readAllBytes(file);
        Random random = new Random(1);
        int noticed = 0;
        for (int place = 0; place < whole.length; place++) {
            byte[] damaged = whole.clone();
            damaged[place] = (byte) (random.nextBoolean() ? random.nextInt(-1, 9) : random.nextInt());
            Files.write(file, damaged);
            try {
                Analysis analysis = Analysis.of(Archive.open(directory), new Excerpt(0, 100));
                PageData.write(analysis, OutputStream.nullOutputStream());
                noticed += analysis.notes.isEmpty() ? 0 : 1;
            } catch (ArchiveException refused) {
                assertThat(refused).hasMessageContaining(directory.toString());
                noticed++;
            }
        }
        assertThat(noticed).isPositive();
    }

    private void writeExchange() throws IOException {
        MadeUpTrace trace = new MadeUpTrace(directory, 2);
        trace.rank(0).send(10, 20, 1, WORLD, 8).collective(30, 50, CollectiveOp.BCAST, WORLD, 1);
        trace.rank(1).receive(0, 20, 0, WORLD, 8).collective(40, 50, CollectiveOp.BCAST, WORLD, 1);
        trace.write();
    }

    private Path eventsOf(int location) {
        return directory.resolve("traces/" + location + ".evt");
    }

    private Report report() throws IOException {
        return Report.of(Archive.open(directory), Duration.ZERO);
    }
}
