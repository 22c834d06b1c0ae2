package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A trace as the reference library reads it. */
@Tag("otf2")
class Otf2PrintTest {
    private static final Pattern EVENT = Pattern.compile("([A-Z_]+) +(\\d+) +(\\d{19}) *(.*)");

    @TempDir
    static Path directory;

    static List<Line> events;

    record Line(String kind, long location, long time, String fields) {
        int rank() {
            return (int) location;
        }

        /** A field's value, and for a reference all that is printed of it. */
        String get(String name) {
            Matcher matcher =
                    Pattern.compile("(?:^|, )" + name + ": (\\{.*?}|[^,]*)").matcher(fields);
            assertThat(matcher.find()).as("%s of %s", name, this).isTrue();
            return matcher.group(1);
        }

        /** The rank in the job of the location that the library resolves a peer to. */
        int rankOf(String name) {
            return Integer.parseInt(get(name).replaceAll(".*<(\\d+)>\\)", "$1"));
        }
    }

    @BeforeAll
    static void print(@TempDir Path output) throws Exception {
        TracedProgram.run(directory);
        Process print = new ProcessBuilder("otf2-print", "-Werror", "-A", directory + "/traces.otf2")
                .redirectOutput(output.resolve("out").toFile())
                .redirectError(output.resolve("err").toFile())
                .start();
        assertThat(print.waitFor()).isZero();
        assertThat(output.resolve("err")).isEmptyFile();
        List<String> lines = Files.readAllLines(output.resolve("out"));
        assertThat(lines).noneMatch(line -> line.contains("INVALID"));
        events = lines.stream()
                .map(EVENT::matcher)
                .filter(Matcher::matches)
                .map(m -> new Line(m.group(1), Long.parseLong(m.group(2)), Long.parseLong(m.group(3)), m.group(4)))
                .toList();
    }

    private static Stream<Line> all(String kinds) {
        return events.stream().filter(event -> event.kind.matches(kinds));
    }

    private static Set<String> values(String kinds, String field) {
        return all(kinds).map(event -> event.get(field)).collect(Collectors.toSet());
    }

    @Test
    void entersPairWithLeaves() {
        Map<Long, Deque<String>> open = new HashMap<>();
        all("ENTER|LEAVE").forEach(event -> {
            Deque<String> regions = open.computeIfAbsent(event.location, location -> new ArrayDeque<>());
            if (event.kind.equals("ENTER")) {
                regions.push(event.fields);
            } else {
                assertThat(event.fields).isEqualTo(regions.pop());
            }
        });
        assertThat(open.values()).hasSizeGreaterThanOrEqualTo(6).allMatch(Deque::isEmpty);
        assertThat(values("ENTER", "Region")).anyMatch(region -> region.contains(TracedProgram.ODD_NAME));
    }

    /** The events are in the order of time, so this also shows that no message arrives before it has left. */
    @Test
    void sendsPairWithReceives() {
        List<String> inFlight = new ArrayList<>();
        all("MPI_I?(SEND|RECV)").forEach(event -> {
            String message = event.get("Communicator") + " " + event.get("Tag") + " " + event.get("Length");
            if (event.kind.endsWith("SEND")) {
                inFlight.add(event.rank() + ">" + event.rankOf("Receiver") + message);
            } else {
                assertThat(inFlight.remove(event.rankOf("Sender") + ">" + event.rank() + message))
                        .as("a send for %s", event)
                        .isTrue();
            }
        });
        assertThat(inFlight).isEmpty();
        assertThat(all("MPI_I?SEND")).hasSize(32);
    }

    @ParameterizedTest
    @CsvSource({
        "Request, MPI_ISEND|MPI_IRECV_REQUEST, MPI_ISEND_COMPLETE|MPI_IRECV|MPI_REQUEST_CANCELLED",
        "Request, NON_BLOCKING_COLLECTIVE_REQUEST, NON_BLOCKING_COLLECTIVE_COMPLETE",
        "Matching, RMA_(PUT|GET|ATOMIC), RMA_OP_COMPLETE_(NON_)?BLOCKING",
        "Matching Id, IO_OPERATION_BEGIN, IO_OPERATION_COMPLETE"
    })
    void everyOperationThatStartsEndsOnce(String id, String starts, String ends) {
        Function<Line, String> name =
                event -> event.rank() + " " + event.get(id) + (event.kind.startsWith("RMA") ? event.get("Window") : "");
        assertThat(all(starts).map(name))
                .isNotEmpty()
                .doesNotHaveDuplicates()
                .containsExactlyInAnyOrderElementsOf(all(ends).map(name).toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            (MPI|RMA)_COLLECTIVE_END; Operation; BARRIER/BCAST/GATHER/GATHERV/SCATTER/SCATTERV/ALLGATHER/ALLGATHERV/\
            ALLTOALL/ALLTOALLV/ALLTOALLW/ALLREDUCE/REDUCE/REDUCE_SCATTER/SCAN/EXSCAN/REDUCE_SCATTER_BLOCK/\
            CREATE_HANDLE/DESTROY_HANDLE/ALLOCATE/DEALLOCATE/CREATE_HANDLE_AND_ALLOCATE/DESTROY_HANDLE_AND_DEALLOCATE
            MPI_COLLECTIVE_END; Root; NONE/SELF/THIS_GROUP/0 ("rank-0" <0>)/1 ("rank-1" <1>)/2 ("rank-2" <2>)
            RMA_GROUP_SYNC; Level of Synchronicity; NONE/{PROCESS}/{MEMORY}/{PROCESS, MEMORY}
            RMA_ACQUIRE_LOCK; Type; EXCLUSIVE/SHARED
            RMA_TRY_LOCK; Type; SHARED
            RMA_SYNC; Sync Type; MEMORY/NOTIFY_IN/NOTIFY_OUT
            RMA_ATOMIC; Type; ACCUMULATE/INCREMENT/TEST_AND_SET/COMPARE_AND_SWAP/SWAP/FETCH_AND_ADD/\
            FETCH_AND_INCREMENT/FETCH_AND_ACCUMULATE
            IO_CREATE_HANDLE; Access Mode; READ_ONLY/WRITE_ONLY/READ_WRITE
            IO_CREATE_HANDLE; Creation Flags; NONE/{CREATE}/{NO_SEEK}/{CREATE, EXCLUSIVE, UNIQUE}
            IO_CREATE_HANDLE; Status Flags; NONE/{APPEND}/{DELETE_ON_CLOSE}
            IO_SEEK; Whence; FROM_START/FROM_CURRENT/FROM_END
            IO_SEEK; Offset Request; -8/-1/4
            IO_OPERATION_BEGIN; Mode; READ/WRITE/FLUSH
            IO_OPERATION_BEGIN; Operation Flags; {COLLECTIVE}/{NON_BLOCKING}/{NON_BLOCKING, COLLECTIVE}
            MEASUREMENT_ON_OFF; Mode; ON/OFF
            """)
    void everyKindAppears(String kinds, String field, String expected) {
        assertThat(values(kinds, field)).containsExactlyInAnyOrder(expected.split("/"));
    }

    @Test
    void metricsHaveTheirNamesTypesAndValues() {
        assertThat(values("METRIC", "1 Value"))
                .containsExactlyInAnyOrder("(\"cells\" <0>; INT64; -5)", "(\"residual\" <1>; DOUBLE; 0.5)");
    }
}
