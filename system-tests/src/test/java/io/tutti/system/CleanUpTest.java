package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.Mpi;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** However a job ends, no process and no file of it stays. */
@EnabledOnOs(OS.LINUX)
class CleanUpTest extends Jobs {
    /** Ranks that ignore polite signals, and have an orphan and a child in another session. Rank 1 is stopped. */
    private static final String STUBBORN = """
            trap '' INT TERM HUP
            orphan=$(sleep 300 >/dev/null & echo $!)
            setsid sleep 300 &
            echo $$ $! $orphan
            [ $TUTTI_RANK = 0 ] || kill -s STOP $$
            wait
            """;

    /** Prints its process id, and ends when rank 0's input does. */
    public static final class Waiting {
        public static void main(String[] args) throws IOException {
            try (Mpi mpi = Mpi.init()) {
                mpi.world().barrier();
                System.out.println(ProcessHandle.current().pid());
                System.in.readAllBytes();
                mpi.world().barrier();
            }
        }
    }

    @Test
    void afterAnInterrupt() throws Exception {
        Running job = tutti("run -n 2 sh -c", STUBBORN);
        List<String> pids = job.awaitLines(2);
        // Java treats SIGTERM like Ctrl-C's SIGINT, which a build that runs in the background would ignore.
        job.process().toHandle().destroy();

        assertThat(job.finish().failure(143)).isEqualTo("tutti: the job was interrupted\n");
        awaitGone(job, pids);
    }

    @Test
    void afterATimeOut() throws Exception {
        Running job = tutti("run -n 2 --timeout 1.5 sh -c", STUBBORN);
        Running.Result result = job.finish();

        assertThat(result.failure(124)).matches("tutti: the job timed out after 1\\.5 s\n  rank 0 .+\n  rank 1 .+\n");
        awaitGone(job, result.out().lines().toList());
    }

    @Test
    void afterTheLauncherIsKilled() throws Exception {
        for (Running job : List.of(tutti("run -n 2 sh -c", STUBBORN), run("-n 2", Waiting.class))) {
            List<String> pids = job.awaitLines(2);
            job.process().toHandle().destroyForcibly();
            awaitGone(job, pids);
        }
        Running next = start(List.of("true"));
        next.await("the files to go", () -> jobDirectories().isEmpty());
    }

    @Test
    void jobsRunSideBySideAndSweepOnlyWhatKilledJobsLeft() throws Exception {
        Running living = run("-n 2 --local-nodes 2", Waiting.class);
        living.awaitLines(2);
        Path own = jobDirectories().get(0);
        assertThat(Files.getPosixFilePermissions(own)).isEqualTo(PosixFilePermissions.fromString("rwx------"));

        Running killed = tutti("run -n 1 sh -c", "echo; exec sleep 300");
        killed.awaitLines(1);
        List<ProcessHandle> reaperAndRank = killed.process().children().toList();
        signal("STOP", killed.process().pid());
        reaperAndRank.forEach(ProcessHandle::destroyForcibly);
        killed.process().destroyForcibly().waitFor();
        assertThat(jobDirectories()).hasSize(2);

        assertThat(run("-n 2 --local-nodes 2", Waiting.class).type("").finish().cleanOutput())
                .hasSize(2);
        assertThat(jobDirectories()).containsExactly(own);
        assertThat(living.type("").finish().cleanOutput()).hasSize(2);
    }

    private void signal(String name, long pid) throws Exception {
        start(List.of("sh", "-c", "kill -s " + name + " " + pid)).finish().cleanOutput();
    }

    private static void awaitGone(Running job, List<String> linesOfPids) throws Exception {
        for (String pid :
                linesOfPids.stream().flatMap(line -> Stream.of(line.split(" "))).toList()) {
            job.await("process " + pid + " to end", () -> isGone(pid));
        }
    }

    /** A zombie counts as gone: in a container, nothing may collect it. */
    static boolean isGone(String pid) {
        try {
            return Files.readString(Path.of("/proc", pid, "stat")).contains(") Z ");
        } catch (IOException noSuchProcess) {
            return true;
        }
    }
}
