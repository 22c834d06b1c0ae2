package io.tutti.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import mpi.MPI;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.engine.TestExecutionResult.Status;

/** Processes that join by themselves, and processes that end by themselves. */
class SelfJoiningTest {
    @MpiTest(ranks = 2, transport = "ipc")
    @EnabledIf(Outcomes.IS_WATCHED)
    static class Program {
        private final int rank = MPI.COMM_WORLD.getRank();

        @BeforeAll
        static void join() {
            MPI.Init(new String[0]);
            System.out.println("joined");
        }

        @AfterAll
        static void leave() {
            MPI.Finalize();
            System.out.println("left");
        }

        @Test
        void assumes() {
            assumeTrue(false);
        }

        @Test
        @Timeout(1)
        void deadlocks() {
            MPI.COMM_WORLD.recv(new int[1], 1, MPI.INT, 1 - rank, 5);
        }

        @Test
        void sums() {
            int[] sum = {rank + 1};
            MPI.COMM_WORLD.allReduce(sum, 1, MPI.INT, MPI.SUM);
            assertEquals(3, sum[0]);
        }

        @Nested
        class Topic {
            @AfterAll
            static void end() {
                System.out.println("topic ended");
            }

            @Test
            void sharesTheProcesses() {
                sums();
            }
        }
    }

    @MpiTest(ranks = 1, mode = MpiTest.Mode.FRESH_PROCESSES, jvmOptions = "-Dawkward=a \"b\" \\c#")
    @EnabledIf(Outcomes.IS_WATCHED)
    static class Fresh {
        private static int tests;

        @ParameterizedTest
        @ValueSource(ints = {1, 2})
        void startsAnew(int run) {
            assertEquals(1, ++tests);
            assertEquals("a \"b\" \\c#", System.getProperty("awkward"));
        }

        @Test
        void exits() {
            System.exit(7);
        }

        @MpiTest(jvmOptions = "-Xnonsense")
        void cannotStart() {}
    }

    @Test
    void packageMpiJoinsOnceAndAgainInNewProcessesAfterAFailure() {
        Outcomes outcomes = Outcomes.of(Program.class);
        outcomes.thrown("assumes", Status.ABORTED);
        assertThat(outcomes.failure("deadlocks"))
                .hasMessageContainingAll("deadlock: rank 0 waits for rank 1, which waits for rank 0", "tag 5");
        outcomes.assertPassed("sums");
        assertThat(outcomes.output())
                .containsExactlyInAnyOrder(
                        "[0] joined",
                        "[1] joined",
                        "[0] joined",
                        "[1] joined",
                        "[0] left",
                        "[1] left",
                        "[0] topic ended",
                        "[1] topic ended")
                .containsSubsequence("[1] topic ended", "[0] left");
        outcomes.assertPassed("sharesTheProcesses");
        assertThat(MPI.isInitialized()).isFalse();
        assertThat(ProcessHandle.current().descendants()).isEmpty();
    }

    @Test
    void theEndOfAProcessFailsItsTest() {
        Outcomes outcomes = Outcomes.of(Fresh.class);
        outcomes.assertPassed("startsAnew");
        assertThat(outcomes.failure("exits")).hasMessage("rank 0 of 1: its process exited with status 7");
        assertThat(outcomes.failure("cannotStart")).hasMessageContainingAll("status 1", "-Xnonsense");
    }
}
