package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.buffer.Buffer;
import io.tutti.error.MpiException;
import java.util.List;
import mpi.MPI;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What {@code tutti report} says of jobs that are killed, time out or are in a deadlock. Its page says the same. */
class FailedJobReportTest extends Jobs {
    private static final String TIMES = "\\d+\\.\\d{3} s( to \\d+\\.\\d{3} s)?";

    /** The last rank never does what the others wait for: a barrier, or a message that each passes down. */
    public static final class Missing {
        public static void main(String[] args) throws Exception {
            try (Mpi mpi = Mpi.init()) {
                Communicator world = mpi.world();
                world.barrier();
                if (world.rank() == world.size() - 1) {
                    stayAway(mpi, args[1].equals("die"));
                } else if (args[0].equals("barrier")) {
                    world.barrier();
                } else {
                    world.nonBlocking()
                            .receive(Buffer.of(new int[1]), world.rank() + 1, 0)
                            .await();
                }
            } catch (MpiException survived) {
                System.out.println(survived.getMessage());
            }
        }

        /** The others have then waited for long enough to have noted it several times. */
        private static void stayAway(Mpi mpi, boolean dies) throws Exception {
            int others = mpi.world().size() - 1;
            while (!dies || mpi.tools().describeJob().split("has waited [1-9]", -1).length <= others) {
                Thread.sleep(100);
            }
            new ProcessBuilder("sh", "-c", "kill -9 " + ProcessHandle.current().pid())
                    .start()
                    .waitFor();
        }
    }

    public static final class Deadlocked {
        public static void main(String[] args) {
            try (Mpi mpi = Mpi.init()) {
                Communicator world = mpi.world();
                world.receive(Buffer.of(new int[1]), 1 - world.rank(), 0);
            }
        }
    }

    /** As under MPJ Express, where {@code Finalize} leaves the closing to a shutdown hook. */
    public static final class ClosedByHook {
        public static void main(String[] args) {
            System.setProperty("mpi.mpjArgs", "true");
            MPI.Init(new String[] {"0", "", ""});
            MPI.Finalize();
        }
    }

    @Test
    @Tag("cluster")
    void aJobThatClosesWhileItExitsIsHealthy() throws Exception {
        run("-n 2 --trace out", ClosedByHook.class).finish().cleanOutput();

        assertThat(report()).isEmpty();
    }

    @Test
    void aKilledRankIsNamedWithTheCallThatWaitedForIt() throws Exception {
        run("-n 2 --trace out", Missing.class, "barrier", "die").finish().failure(137);

        assertThat(report())
                .contains(
                        "Rank 1 never came: rank 0 waited T for it.",
                        "Rank 1: killed, last seen at T, outside MPI, after MPI_Barrier.",
                        "Rank 0: ended at T, in MPI_Barrier for T, waiting for rank 1.");
    }

    @Test
    @Tag("cluster")
    void aKilledRankIsAtTheStartOfAChain() throws Exception {
        run("-n 3 --trace out", Missing.class, "chain", "die").finish().failure(137);

        List<String> notes = report();
        assertThat(notes)
                .startsWith(
                        "3 of 3 ranks ended early.",
                        "The first was rank 2, which was killed.",
                        "Rank 2 never came: ranks 0, 1 waited T for it, directly or through others.")
                .contains(
                        "Rank 2: killed, last seen at T, outside MPI, after MPI_Barrier.",
                        "Rank 0: ended at T, in MPI_Wait for T, waiting for rank 1.",
                        "Rank 1: ended at T, in MPI_Wait for T, waiting for rank 2.")
                .anyMatch(note -> note.startsWith("The launcher said: rank 2"));
    }

    @Test
    @Tag("cluster")
    void ranksThatWaitUntilTheTimeOutBlameTheOneThatIsMissing() throws Exception {
        run("-n 4 --local-nodes 2 --timeout 20 --trace out", Missing.class, "barrier", "sleep")
                .finish()
                .failure(124);

        assertThat(report())
                .contains(
                        "4 of 4 ranks ended early.",
                        "Rank 3 never came: ranks 0, 1, 2 waited T for it.",
                        "The launcher said: the job timed out after 20 s")
                .anyMatch(note -> note.endsWith("at T, in MPI_Barrier for T, waiting for rank 3."))
                .anyMatch(note -> note.matches("Rank 3: .* at T, outside MPI, after MPI_Barrier\\."));
    }

    @Test
    @Tag("cluster")
    void survivorsBlameTheRankThatTheirCallFailedFor() throws Exception {
        Running.Result job = run("-n 3 --on-failure continue --trace out", Missing.class, "barrier", "die")
                .finish();
        assertThat(job.status()).as("%s", job).isZero();

        assertThat(report())
                .startsWith(
                        "1 of 3 ranks ended early.",
                        "The first was rank 2, which was killed.",
                        "Rank 2 never came: ranks 0, 1 waited T for it.");
    }

    @Test
    @Tag("cluster")
    void aDeadlockIsNamed() throws Exception {
        run("-n 2 --deadlock abort --set deadlock-after=1s --trace out", Deadlocked.class)
                .finish()
                .failure(123);

        assertThat(report())
                .contains(
                        "Rank 0: ended at T, in MPI_Recv for T, waiting for rank 1.",
                        "Rank 1: ended at T, in MPI_Recv for T, waiting for rank 0.")
                .anyMatch(note -> note.matches("It looks like a deadlock: rank (.) waited for rank ., .* rank \\1\\."));
    }

    /** The notes, with T for times. A rank that waits is asked to exit, and killed if it is slow: it has "ended". */
    private List<String> report() throws Exception {
        Running.Result report = tutti("report out").finish();
        assertThat(report.status()).as("%s", report).isZero();
        return report.err()
                .lines()
                .map(line -> line.replaceFirst("^tutti: ", "")
                        .replaceAll(TIMES, "T")
                        .replaceFirst("(exited without closing|killed, last seen)(?= at T, in MPI_)", "ended"))
                .toList();
    }
}
