package io.tutti.internal.control.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
@Timeout(20)
class ProcessGroupTest {
    private static final String WITH_CHILD = "sleep 60 & echo $!; wait";

    private final Map<Integer, Integer> statuses = new ConcurrentHashMap<>();
    private ProcessGroup group = new ProcessGroup(null);

    @AfterEach
    void stop() {
        group.stop();
    }

    @Test
    void aKillTakesTheDescendantsAndSparesTheOtherRanks() throws Exception {
        long doomed = start(0, WITH_CHILD);
        long spared = start(1, WITH_CHILD);

        group.kill(0);
        group.kill(7);

        assertThat(group.get(0).waitFor()).isEqualTo(128 + 9);
        awaitState(doomed, "Z");
        assertThat(group.awaitExits(1)).isFalse();
        assertThat(stateOf(spared)).isNotEqualTo("Z");
    }

    @Test
    void aStopAsksFirstAndThenForces() throws Exception {
        long polite = start(0, WITH_CHILD);
        long stubborn = start(1, "trap '' TERM; " + WITH_CHILD);

        group.stop();

        assertThat(statuses).isEqualTo(Map.of(0, 128 + 15, 1, 128 + 9));
        awaitState(polite, "Z");
        awaitState(stubborn, "Z");
    }

    @Test
    void aPausedRankGoesOnWhenItIsLet() throws Exception {
        long rank = start(0, "echo $$; read line; exit 3");

        Runnable resume = group.pause(0);
        awaitState(rank, "T");
        group.get(0).getOutputStream().close();
        resume.run();

        assertThat(group.awaitExits(Long.MAX_VALUE)).isTrue();
        assertThat(statuses).isEqualTo(Map.of(0, 3));
    }

    @Test
    void aReaperEndsOrphansAndRemovesTheDirectory(@TempDir Path parent) throws Exception {
        Path job = Files.createDirectory(parent.resolve("job"));
        long orphan;
        try (Reaper reaper = new Reaper(job)) {
            group = new ProcessGroup(reaper);
            orphan = start(0, "sh -c 'echo $$; sleep 60' & read line");
            group.get(0).getOutputStream().close();
            group.awaitExits(Long.MAX_VALUE);
            assertThat(stateOf(orphan)).isNotEqualTo("Z");
        }

        awaitState(orphan, "Z");
        assertThat(job).doesNotExist();
    }

    /** Returns the process id that the script prints. */
    private long start(int rank, String script) throws IOException {
        Process process = group.start(rank, new ProcessBuilder("sh", "-c", script));
        group.onExit(rank, status -> statuses.put(rank, status));
        return Long.parseLong(process.inputReader().readLine());
    }

    private static void awaitState(long pid, String state) throws InterruptedException {
        while (!stateOf(pid).equals(state)) {
            Thread.sleep(5);
        }
    }

    /** One that is gone counts as a zombie, which in a container nothing may collect. */
    private static String stateOf(long pid) {
        try {
            return Files.readString(Path.of("/proc/" + pid + "/stat")).split(" ", 4)[2];
        } catch (IOException gone) {
            return "Z";
        }
    }
}
