package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.Request;
import io.tutti.buffer.Buffer;
import java.util.Scanner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** A job that stands still, or leaves work behind, explains itself. */
class DiagnosisTest extends Jobs {

    /** Ranks 0 and 1 wait for each other until a second thread of rank 0 has read a line. Rank 2 computes. */
    static class Embrace {
        public static void main(String[] arguments) throws Exception {
            try (Mpi mpi = Mpi.init()) {
                Communicator world = mpi.world();
                Buffer<int[]> one = Buffer.of(new int[1]);
                if (world.rank() == 2) {
                    Request end = world.nonBlocking().receive(one, 0, 0);
                    while (!end.isDone()) {
                        Thread.sleep(10);
                    }
                    return;
                }
                if (world.rank() == 0) {
                    new Thread(() -> world.sendObject(new Scanner(System.in).nextLine(), 1, 5)).start();
                    world.receive(one, 1, 5);
                    world.send(one, 2, 0);
                    world.nonBlocking().receive(one, 0, 9);
                } else {
                    world.send(one, 0, 6);
                    System.out.println(world.receiveObject(String.class, 0, 5));
                    world.send(one, 0, 5);
                }
            }
        }
    }

    static class Lonely {
        public static void main(String[] arguments) {
            try (Mpi mpi = Mpi.init()) {
                mpi.world().receive(Buffer.of(new int[1]), 0, 3);
            }
        }
    }

    @Test
    void aDeadlockIsReportedOnceAndTheJobMayStillGoOn() throws Exception {
        environment.put("TUTTI_DEADLOCK_AFTER", "300ms");
        Running job = run("-n 3", Embrace.class);
        job.await("the report", () -> job.errors().contains("The job goes on"));
        environment.put("TUTTI_SHARED_MEMORY_DIRECTORY", "elsewhere");
        String status = tutti("status --set", "shared-memory-directory=" + sharedMemory).finish().cleanOutput().stream()
                .collect(Collectors.joining("\n", "", "\n"));
        Running.Result result = job.type("rescued\n").finish();

        String picture = """
                  rank 0 has waited N s in receive at main, line N
                      for a receive from rank 1 with tag 5 on world
                      near miss, with another tag: 4 bytes from rank 1 with tag 6 on world
                  rank 1 has waited N s in receiveObject at main, line N
                      for a receive from rank 0 with tag 5 on world
                """;
        assertThat(steady(status)).startsWith("job " + job.process().pid() + "\n" + picture + "  rank 2 is running");
        assertThat(result.out()).isEqualTo("rescued\n");
        assertThat(steady(result.failure(0)))
                .isEqualTo("tutti: deadlock: rank 0 waits for rank 1, which waits for rank 0,"
                        + " and no message is on its way\n"
                        + picture
                        + """
                          The job goes on, since another thread might still send. --deadlock abort would end it.
                        tutti: warning: rank 0 closed with work unfinished:
                          pending: a receive from rank 0 with tag 9 on world
                          not received: 4 bytes from rank 1 with tag 6 on world
                        """);
        assertThat(tutti("status").finish().failure(1)).isEqualTo("tutti: no job of yours is running here\n");
    }

    @Test
    void aFlagMakesItEndTheJob() throws Exception {
        environment.put("TUTTI_DEADLOCK_AFTER", "50ms");

        assertThat(run("-n 1 --deadlock abort", Lonely.class).finish().failure(123))
                .startsWith("tutti: deadlock: rank 0 waits for itself")
                .endsWith("for a receive from rank 0 with tag 3 on world\n");
    }

    private static String steady(String text) {
        return text.replaceAll("waited \\d+ s", "waited N s")
                .replaceAll(
                        Pattern.quote(Embrace.class.getName()) + "\\.main\\(DiagnosisTest.java:\\d+\\)",
                        "main, line N");
    }
}
