package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.RequestScope;
import io.tutti.buffer.Buffer;
import io.tutti.testkit.MpiTest;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whole programs on real processes. The same four serve them all. */
@MpiTest(ranks = 4, nodes = 2)
class ProgramsTest {
    @Nested
    class Samples extends SampleCases {}

    @Nested
    class Transports {
        @MpiTest(transport = "ring", nodes = 1)
        void ring(Communicator world) {
            messagesArriveIntact(world);
        }

        @MpiTest(transport = "ipc")
        void ipcWithUdpBetweenNodes(Communicator world) {
            messagesArriveIntact(world);
        }

        @MpiTest(transport = "udp", nodes = 1)
        void udp(Communicator world) {
            messagesArriveIntact(world);
        }

        private void messagesArriveIntact(Communicator world) {
            int previous = (world.rank() + world.size() - 1) % world.size();
            for (int count : new int[] {0, 1, 1000, 500_000}) {
                long[] received = new long[count];
                try (RequestScope pending = world.requests()) {
                    pending.send(Buffer.of(dataOf(world.rank(), count)), (world.rank() + 1) % world.size(), 0);
                    pending.receive(Buffer.of(received), previous, 0);
                }
                assertArrayEquals(dataOf(previous, count), received);
            }
        }

        private long[] dataOf(int rank, int count) {
            return new Random(rank).longs(count).toArray();
        }
    }

    static Stream<List<String>> listing() throws IOException {
        return Stream.of(Jobs.linesOf(Jobs.java("-cp", Jobs.launcherClassPath(), Jobs.MAIN, "info", "algorithms")));
    }

    @ParameterizedTest(name = "as tutti info lists them")
    @MethodSource("listing")
    void everyAlgorithmRunsWhenForced(List<String> listing, Mpi mpi) throws Exception {
        assertThat(listing)
                .filteredOn(line -> line.startsWith("MPI"))
                .hasSize(245)
                .allMatch(line -> line.contains(" needs "));

        // An intercommunicator has no topology, and so no neighborhood collectives.
        assertThat(EveryAlgorithm.run(mpi, listing))
                .isEqualTo(listing.stream()
                        .filter(line -> !line.matches(".*eighbor_.*_inter_.*"))
                        .toList());
    }
}
