package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Jobs that go on although their processes are killed or stopped. */
class SurvivalTest extends Jobs {

    @Test
    void theSampleOutlivesOneOfItsRanks() throws Exception {
        Running.Result result =
                tutti("run -n 3 --on-failure continue survivors").finish();

        assertThat(result.status()).as(result.err()).isZero();
        assertThat(result.out().lines()).last().isEqualTo("verified on 2 ranks");
    }

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("chaos.runs", 1));
    }

    /** The program is the one that the API's tests run on threads. */
    @Tag("cluster")
    @ParameterizedTest
    @MethodSource("seeds")
    void threeOfFiveRanksAreKilledDuringRandomCollectives(int seed) throws Exception {
        String links = List.of("--local-nodes 2", "--transport ring", "--transport udp", "--transport ipc")
                .get(seed % 4);
        String classes = Path.of("../api/target/test-classes").toAbsolutePath().toString();

        Running.Result result = tutti(
                        "run -n 5 --on-failure continue " + links, "-cp", classes, "io.tutti.Chaos", "" + seed, "3")
                .finish();

        assertThat(result.status()).as(result.err()).isZero();
        assertThat(result.out().lines()).hasSize(2).allMatch(line -> line.startsWith("2 survivors"));
        assertThat(result.out().lines().distinct()).hasSize(1);
    }

    @Tag("cluster")
    @Test
    void aRankThatIsStoppedForThirtySecondsCarriesOn() throws Exception {
        List<Running> jobs = new ArrayList<>();
        List<String> stopped = new ArrayList<>();
        for (String link : List.of("ring", "ipc", "udp")) {
            Running job = run("-n 2 --transport " + link, Steady.class, "stop");
            jobs.add(job);
            stopped.add(job.awaitLines(2).get(0).split(" ")[1]);
            signal("STOP", stopped.get(stopped.size() - 1));
        }
        Thread.sleep(30_000);
        Files.createFile(directory.resolve("stop"));
        signal("CONT", String.join(" ", stopped));

        for (Running job : jobs) {
            assertThat(job.finish().cleanOutput()).last().isEqualTo("verified");
        }
    }

    private void signal(String name, String processes) throws Exception {
        start(List.of("sh", "-c", "kill -" + name + " " + processes)).finish().cleanOutput();
    }

    @Tag("cluster")
    @Test
    void eightRanksOnTwoNodesFitInAContainersSharedMemory() throws Exception {
        String script = "mount -t tmpfs -o size=64m shm \"$TUTTI_SHARED_MEMORY_DIRECTORY\"; exec \"$@\"";
        launcherPrefix = List.of("unshare", "--mount", "sh", "-ec", script, "sh");

        assertThat(run("-n 8 --local-nodes 2", Footprint.class).finish().cleanOutput())
                .hasSize(2);
    }
}
