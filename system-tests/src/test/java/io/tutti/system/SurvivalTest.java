package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs that go on although their processes are killed or stopped. */
class SurvivalTest extends Jobs {
    private static final String CHAOS_CLASSES =
            Path.of("../api/target/test-classes").toAbsolutePath().toString();

    /** How many ranks each seed of a chaos job kills. Every seed also pauses some. */
    private static final List<Integer> KILLS = List.of(1, 0, 2, 0, 0, 1, 0, 0);

    @Test
    void theSampleOutlivesOneOfItsRanks() throws Exception {
        Running.Result result =
                tutti("run -n 3 --on-failure continue survivors").finish();

        assertThat(result.status()).as(result.err()).isZero();
        assertThat(result.out().lines()).last().isEqualTo("verified on 2 ranks");
    }

    @Tag("cluster")
    @Test
    void theLauncherCountsAStrayControlLine() throws Exception {
        String stray = "exec 3<>/dev/tcp/${TUTTI_LAUNCHER/://}; echo hello >&3; cat <&3";

        assertThat(tutti("run -n 1 bash -c", stray).finish().failure(0)).contains("dropped 1 control connection");
    }

    static IntStream chaosJobs() {
        return IntStream.range(0, (Integer.getInteger("chaos.runs", 1) + KILLS.size() - 1) / KILLS.size());
    }

    /** The program is the one that the API's tests run on threads. Processes are dear, so seeds share a job. */
    @Tag("cluster")
    @ParameterizedTest
    @MethodSource("chaosJobs")
    void fourOfSixRanksAreKilledDuringRandomCollectives(int job) throws Exception {
        String links = List.of("--local-nodes 2", "--transport ring", "--transport udp", "--transport ipc")
                .get(job % 4);
        int firstSeed = job * KILLS.size();
        List<Integer> kills = new ArrayList<>(KILLS);
        Collections.rotate(kills, job / 4);
        List<String> words = new ArrayList<>(List.of("-cp", CHAOS_CLASSES, "io.tutti.Chaos", "" + firstSeed));
        kills.forEach(count -> words.add(count.toString()));

        Running.Result result = tutti("run -n 6 --on-failure continue " + links, words.toArray(String[]::new))
                .finish();

        assertThat(result.status()).as(result.err()).isZero();
        assertThat(result.err()).startsWith("tutti: the heaps of the 6 ranks");
        assertThat(result.err().lines().skip(1)).hasSize(4).allMatch(line -> line.contains("SIGKILL"));
        for (int i = 0, survivors = 6; i < kills.size(); i++) {
            survivors -= kills.get(i);
            String seed = "seed " + (firstSeed + i) + ": ";
            List<String> outcomes =
                    result.out().lines().filter(line -> line.startsWith(seed)).toList();
            assertThat(outcomes).hasSize(survivors).containsOnly(outcomes.get(0));
            assertThat(outcomes.get(0)).startsWith(seed + survivors + " survivors");
        }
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
    @ParameterizedTest
    @ValueSource(strings = {"auto", "udp"})
    void eightRanksOnTwoNodesFitInAContainersSharedMemory(String transport) throws Exception {
        String script = "mount -t tmpfs -o size=64m shm \"$TUTTI_SHARED_MEMORY_DIRECTORY\"; exec \"$@\"";
        launcherPrefix = List.of("unshare", "--mount", "sh", "-ec", script, "sh");

        assertThat(run("-n 8 --local-nodes 2 --transport " + transport, Footprint.class)
                        .finish()
                        .cleanOutput())
                .hasSize(2);
    }
}
