package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.buffer.Buffer;
import io.tutti.internal.runtime.bootstrap.JobDirectory;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import mpi.MPI;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The traces that jobs of processes leave when they fail, as the reference library reads them. */
@Tag("otf2")
class TraceTest extends Jobs {
    /** Rank 1 answers a message and then fails in the given way, while rank 0 waits for more. */
    public static final class Failing {
        public static void main(String[] args) throws Exception {
            try (Mpi mpi = Mpi.init()) {
                Communicator world = mpi.world();
                int other = 1 - world.rank();
                Buffer<int[]> data = Buffer.of(new int[1]);
                world.sendReceiveReplace(data, other, 5, other, 5);
                world.barrier();
                if (world.rank() == 0) {
                    world.receive(data, 1, 6);
                } else if (args[0].equals("abort")) {
                    mpi.abort(3, "enough");
                } else {
                    new ProcessBuilder(
                                    "sh",
                                    "-c",
                                    "kill -9 " + ProcessHandle.current().pid())
                            .start()
                            .waitFor();
                }
            }
        }
    }

    public static final class Throwing {
        public static void main(String[] args) {
            MPI.Init(args);
            int other = 1 - MPI.COMM_WORLD.getRank();
            MPI.COMM_WORLD.sendRecvReplace(new int[1], 1, MPI.INT, other, 5, other, 5);
            MPI.COMM_WORLD.barrier();
            if (other == 0) {
                throw new IllegalStateException("enough");
            }
            MPI.COMM_WORLD.barrier();
        }
    }

    @Test
    void theLauncherAddsTheEventsOfAKilledRank() throws Exception {
        run("-n 2 --local-nodes 2 --trace out", Failing.class, "kill").finish().failure(137);

        assertThat(messages()).containsExactlyInAnyOrder("MPI_SEND 0", "MPI_RECV 0", "MPI_SEND 1", "MPI_RECV 1");
        assertThat(directory.resolve("out/traces.parts")).doesNotExist();
    }

    @Test
    void anExceptionInAProgramOfPackageMpi() throws Exception {
        assertThat(run("-n 2 --trace out", Throwing.class).finish().failure(1)).contains("enough");

        assertThat(messages()).containsExactlyInAnyOrder("MPI_SEND 0", "MPI_RECV 0", "MPI_SEND 1", "MPI_RECV 1");
    }

    @Test
    void anAbortUnderPmi() throws Exception {
        Running job = start(failing("mpiexec.hydra -hosts 127.0.0.1 -localhost 127.0.0.1 -n 2", "abort"));
        job.finish().failure(3);
        // The process manager has killed all ranks, so it takes a later job to remove their shared memory.
        job.await("the sweep", () -> {
            JobDirectory.create(sharedMemory, 0).close();
            return jobDirectories().isEmpty();
        });

        assertThat(messages()).containsExactlyInAnyOrder("MPI_SEND 0", "MPI_RECV 0", "MPI_SEND 1", "MPI_RECV 1");
    }

    @Test
    void withNoLauncherTheSurvivorWritesTheArchive() throws Exception {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            environment.put("TUTTI_RENDEZVOUS", "127.0.0.1:" + free.getLocalPort());
        }
        environment.putAll(Map.of("TUTTI_SECRET", "s", "TUTTI_SIZE", "2"));
        Running survivor = start(failing("env TUTTI_RANK=0", "kill"));
        start(failing("env TUTTI_RANK=1", "kill")).finish().failure(137);
        assertThat(survivor.finish().failure(1)).contains("rank 1");

        assertThat(messages()).containsExactlyInAnyOrder("MPI_SEND 0", "MPI_RECV 0");
    }

    private List<String> failing(String prefix, String how) throws IOException {
        List<String> command = new ArrayList<>(List.of(prefix.split(" ")));
        command.addAll(List.of(JAVA, "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Dtutti.trace=out"));
        command.addAll(List.of(
                "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED", "--add-opens=java.base/java.io=ALL-UNNAMED"));
        command.addAll(List.of("-cp", launcherClassPath() + ":" + TEST_CLASSES, Failing.class.getName(), how));
        return command;
    }

    /** The kind and location of each message event, of an archive in which all regions are left. */
    private List<String> messages() throws Exception {
        List<String> lines = start(List.of("otf2-print", "-Werror", "-A", "out/traces.otf2"))
                .finish()
                .cleanOutput();
        assertThat(lines.stream().filter(line -> line.startsWith("LEAVE ")))
                .hasSameSizeAs(
                        lines.stream().filter(line -> line.startsWith("ENTER ")).toList());
        return lines.stream()
                .filter(line -> line.matches("MPI_(SEND|RECV) .*Tag: 5.*"))
                .map(line -> line.replaceAll("(\\S+) +(\\d+) .*", "$1 $2"))
                .toList();
    }
}
