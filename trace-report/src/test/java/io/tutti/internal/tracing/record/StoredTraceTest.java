package io.tutti.internal.tracing.record;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.internal.tracing.format.TuttiFormat;
import io.tutti.internal.tracing.read.Archive;
import io.tutti.internal.tracing.read.Definitions;
import io.tutti.internal.tracing.read.Events;
import io.tutti.internal.tracing.report.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Users keep traces, so the resources hold one of each version of the format. Never write them anew. In each, rank 0
 * has closed and rank 1 was killed, and both have every kind of definition and event.
 */
class StoredTraceTest {
    @TempDir
    Path root;

    static IntStream versions() {
        return IntStream.rangeClosed(1, TuttiFormat.VERSION);
    }

    @ParameterizedTest
    @MethodSource("versions")
    void everyVersionOpens(int version) throws Exception {
        restore(version);
        List<String> expected = Files.readAllLines(root.resolve("contents.txt"));
        assertThat(contents()).containsSequence(linesOfRank0(expected));

        new TraceDirectory(root).salvage();

        assertThat(contents()).isEqualTo(expected);
        assertThat(Report.of(Archive.open(root), Duration.ZERO).html()).startsWith("<!DOCTYPE html>");
    }

    @Test
    void aLaterVersionIsRefusedAndLeftAlone() throws Exception {
        restore(1);
        Path anchor = root.resolve("traces.otf2");
        Path journal = root.resolve("traces.parts/1.journal");
        String advice = " has trace format 99, but this release of Tutti reads up to " + TuttiFormat.VERSION
                + "; use a later one";

        change(journal, "^\0\0\0\1", "\0\0\0" + (char) 99);
        assertThatThrownBy(new TraceDirectory(root)::salvage).hasMessage(journal + advice);
        assertThat(root.resolve("traces/1.evt")).doesNotExist();

        change(anchor, "format 1", "format 99");
        assertThatThrownBy(() -> Archive.open(root)).hasMessage(anchor + advice);

        change(anchor, "OTF2\0\3\2", "OTF2\0\3\7");
        assertThatThrownBy(() -> Archive.open(root))
                .hasMessage(anchor + " has OTF2's formats 3 and 7, but this release of Tutti reads up to 3 and 2");
    }

    @Test
    void whatIsWrittenCarriesTheVersion() throws IOException {
        Recorder recorder = new Recorder(new TraceDirectory(root), new Definition.Member(0, 2, "host"), 0);
        recorder.close();

        assertThat(Files.readAllBytes(root.resolve("traces.parts/0.journal"))).startsWith(0, 0, 0, TuttiFormat.VERSION);
        assertThat(Files.readString(root.resolve("traces.otf2"), ISO_8859_1))
                .contains("\0Tutti, trace format " + TuttiFormat.VERSION + "\0");
    }

    private void restore(int version) throws Exception {
        Path stored = Path.of(getClass().getResource("/trace-format-" + version).toURI());
        try (Stream<Path> files = Files.walk(stored)) {
            for (Path file : files.skip(1).toList()) {
                Files.copy(file, root.resolve(stored.relativize(file)));
            }
        }
    }

    private static void change(Path file, String pattern, String replacement) throws IOException {
        Files.writeString(file, Files.readString(file, ISO_8859_1).replaceFirst(pattern, replacement), ISO_8859_1);
    }

    private static List<String> linesOfRank0(List<String> lines) {
        return lines.stream().filter(line -> line.startsWith("0 ")).toList();
    }

    /** The definitions, and then each event after its rank and time. */
    private List<String> contents() throws IOException {
        Archive archive = Archive.open(root);
        Definitions definitions = archive.definitions();
        List<String> lines = new ArrayList<>();
        definitions.regions().forEach(region -> lines.add("region " + region.name()));
        definitions.comms().forEach(comm -> lines.add("comm " + comm.name() + " " + comm.group() + comm.secondGroup()));
        definitions.windows().forEach(comm -> lines.add("window of " + comm.name()));
        for (Definitions.Location location : definitions.locations()) {
            lines.add("thread " + location.name() + " on " + location.host());
            for (Events events = archive.events(location); events.next(); ) {
                lines.add(location.rank() + " " + events.time() + " " + events);
            }
        }
        return lines;
    }
}
