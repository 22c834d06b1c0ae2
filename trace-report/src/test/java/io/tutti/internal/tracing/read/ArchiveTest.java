package io.tutti.internal.tracing.read;

import static io.tutti.internal.tracing.read.MadeUpTrace.WORLD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.tutti.internal.tracing.format.Event;
import io.tutti.internal.tracing.format.EventFile;
import io.tutti.internal.tracing.format.Otf2.Role;
import io.tutti.internal.tracing.read.Definitions.Location;
import io.tutti.internal.tracing.read.Definitions.Region;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArchiveTest {
    @TempDir
    Path directory;

    @Test
    void readsDefinitionsAndEventsWithTheirGlobalIds() throws IOException {
        String longName = "größe 🎻 ".repeat(40);
        MadeUpTrace trace = new MadeUpTrace(directory, 2);
        trace.rank(0).enter(5, longName, Role.CODE).leave(6);
        trace.rank(1).send(1000, 1001, 0, WORLD, 300).at(1001, Event.IO_SEEK, 0, -1, 2, 1L << 40);
        trace.thread(1, "worker");

        Definitions definitions =
                Archive.open(trace.write().resolve("traces.otf2")).definitions();

        assertThat(definitions.regions()).extracting(Region::name).containsExactly(longName, "MPI_Send");
        assertThat(definitions.comms().get(WORLD).group()).containsExactly(0, 1);
        assertThat(definitions.locations())
                .extracting(Location::rank, Location::name, Location::host)
                .containsExactly(tuple(0, "main", "node-a"), tuple(1, "main", "node-a"), tuple(1, "worker", "node-a"));
        assertThat(eventsOf(1))
                .containsExactly(
                        "1000 ENTER region=1",
                        "1000 MPI_SEND peer=0 comm=0 tag=7 bytes=300",
                        "1001 LEAVE region=1",
                        "1001 IO_SEEK handle=0 offset=-1 type=2 position=1099511627776");
        assertThat(eventsOf(2)).isEmpty();
    }

    @Test
    void namesEveryFieldOfEveryEvent() {
        assertThat(Event.values())
                .allSatisfy(event -> assertThat(Field.of(event))
                        .hasSameSizeAs(event.fields())
                        .doesNotHaveDuplicates());
    }

    @Test
    void readsAcrossChunks() throws IOException {
        MadeUpTrace trace = new MadeUpTrace(directory, 1);
        for (int i = 0; i < 50_000; i++) {
            trace.rank(0).at(i, Event.MPI_REQUEST_TEST, i);
        }
        Archive archive = Archive.open(trace.write());
        assertThat(Files.size(directory.resolve("traces/0.evt"))).isGreaterThan(2 * EventFile.CHUNK_BYTES);

        Events events = archive.events(archive.definitions().locations().get(0));
        LongStream.Builder requests = LongStream.builder();
        while (events.next()) {
            requests.add(events.get(Field.REQUEST));
        }
        assertThat(requests.build().toArray())
                .isEqualTo(LongStream.range(0, 50_000).toArray());
    }

    @Test
    void saysWhatIsWrongWithAnArchive() throws IOException {
        Path anchor = directory.resolve("traces.otf2");
        Path definitions = directory.resolve("traces.def");
        assertRefused("there is no trace at " + directory + ": " + anchor + " is missing");

        new MadeUpTrace(directory, 1).write();
        Files.write(definitions, Arrays.copyOf(Files.readAllBytes(definitions), 30));
        assertRefused(definitions + " is cut short, or damaged, at byte 28");
        Files.delete(definitions);
        assertRefused(definitions + " is missing");
        Files.write(anchor, Arrays.copyOf(Files.readAllBytes(anchor), 12));
        assertRefused(anchor + " is cut short at byte 12");
        Files.writeString(anchor, "{\"traceEvents\": []}");
        assertRefused(anchor + " is not the anchor file of a little-endian OTF2 archive");
    }

    private void assertRefused(String message) {
        assertThatThrownBy(() -> Archive.open(directory))
                .isInstanceOf(ArchiveException.class)
                .hasMessage(message);
    }

    private List<String> eventsOf(int location) throws IOException {
        Archive archive = Archive.open(directory);
        Events events = archive.events(archive.definitions().locations().get(location));
        List<String> lines = new ArrayList<>();
        while (events.next()) {
            lines.add(events.time() + " " + events);
        }
        return lines;
    }
}
