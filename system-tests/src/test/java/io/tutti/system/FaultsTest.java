package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.buffer.Buffer;
import java.nio.file.Files;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One rank goes wrong while the others wait for it. Without the launcher, each of these jobs would hang. */
class FaultsTest extends Jobs {

    /** Rank 2 fails in the given way. Rank 1 waits for it, and rank 0 for rank 1. */
    public static final class Faulty {
        public static void main(String[] args) throws Exception {
            try (Mpi mpi = Mpi.init()) {
                Communicator world = mpi.world();
                world.barrier();
                if (world.rank() < 2) {
                    world.receive(Buffer.of(new int[1]), world.rank() + 1, 0);
                    return;
                }
                switch (args[0]) {
                    case "throw" -> {
                        new Thread(new Semaphore(0)::acquireUninterruptibly).start();
                        throw new IllegalStateException("the real cause");
                    }
                    case "exit" -> System.exit(Integer.parseInt(args[1]));
                    case "abort" -> mpi.abort(42, "no input file");
                    case "kill" ->
                        new ProcessBuilder("sh", "-c", "kill -9 $PPID").start().waitFor();
                    default -> {}
                }
            }
        }
    }

    @Test
    void anExceptionIsNamedAndNotTheErrorsThatFollowFromIt() throws Exception {
        assertThat(run("-n 3", Faulty.class, "throw").finish().failure(1))
                .matches("tutti: rank 2 on \\S+ threw java.lang.IllegalStateException: the real cause\n"
                        + "\tat io.tutti.system.FaultsTest\\$Faulty.main.*\n");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "exit 0 |   1 | exited with status 0 without closing Mpi",
                "exit 7 |   7 | exited with status 7",
                "kill   | 137 | was killed by SIGKILL",
                "abort  |  42 | aborted the job with code 42: no input file",
                "return |   1 | closed while rank 1 still waited for it",
            })
    void theFirstCauseIsNamed(String fault, int status, String cause) throws Exception {
        assertThat(run("-n 3", Faulty.class, fault.split(" ")).finish().failure(status))
                .containsPattern("\\Atutti: rank 2 on \\S+ " + cause);
    }

    @Test
    void aRankThatIsLateToJoinIsNamedAndFailsTheJobIfItNeverDoes() throws Exception {
        environment.put("TUTTI_JOIN_DEADLINE", "1s");
        environment.put("TUTTI_DEADLOCK_AFTER", "1s");
        String script = "[ $TUTTI_RANK = 1 ] || exec \"$@\"; until [ -e go ]; do sleep 0.1; done";
        String classPath = launcherClassPath() + ":" + TEST_CLASSES;
        String flag = "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED";
        Running job = tutti("run -n 2 sh -c", script, "sh", JAVA, flag, "-cp", classPath, Faulty.class.getName());
        job.await("the warning", () -> job.errors().contains("\n"));
        Files.createFile(directory.resolve("go"));

        assertThat(job.finish().failure(1))
                .startsWith("tutti: warning: the job has waited 1 s for rank 1 to call Mpi.init\n")
                .containsPattern("tutti: rank 1 on \\S+ exited with status 0 while the others waited for it");
    }
}
