package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.UnixOperatingSystemMXBean;
import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.error.MpiException;
import io.tutti.op.IntOp;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Many ranks as threads. With {@code -Dscale=RANKS,NODES} it runs that many, and prints what each step has taken. */
class ScaleTest {
    private static final String SCALE = System.getProperty("scale");

    private final int size = SCALE == null ? 36 : Integer.parseInt(SCALE.split(",")[0]);
    private final int nodes = SCALE == null ? 6 : Integer.parseInt(SCALE.split(",")[1]);
    private final long heapBefore = heapBytes();
    private final long descriptorsBefore = descriptors();
    private long startNs = System.nanoTime();

    @Test
    @Timeout(600)
    void noStepOpensALinkBetweenEveryTwoRanks() throws IOException {
        try (Ranks ranks = Ranks.onNodes(
                IntStream.range(0, size).map(rank -> rank * nodes / size).toArray())) {
            report("join", ranks);
            ranks.run(mpi -> alltoall(mpi.world()));
            report("alltoall", ranks);
            ranks.run(mpi -> assertThat(mpi.world().allreduce(1, IntOp.SUM)).isEqualTo(size));
            report("allreduce", ranks);
            ranks.run(mpi -> countInNextNode(mpi.world()));
            report("window and lockAll", ranks);

            int victim = size / 2 + 1;
            ranks.kill(victim);
            ranks.run(mpi -> {
                Communicator world = mpi.world();
                assertThatThrownBy(world::barrier).isInstanceOf(MpiException.class);
                if (world.rank() != victim) {
                    world.recovery().revoke();
                    assertThat(world.recovery().shrink().allreduce(1, IntOp.SUM))
                            .isEqualTo(size - 1);
                }
            });
            report("kill and shrink", ranks);

            assertThat(files(ranks)
                            .filter(file -> file.getParent().endsWith("publications"))
                            .count())
                    .isLessThan(8L * size);
            assertThat((descriptors() - descriptorsBefore) / size).isLessThan(16);
        }
    }

    /** Only one rank revokes, and the first member, which would relay that, fails at about the same time. */
    @Test
    void aRevocationReachesAllOfALargeCommunicator() {
        try (Ranks ranks = Ranks.onNodes(new int[34])) {
            ranks.run(mpi -> {
                Communicator world = mpi.world();
                if (world.rank() == 0) {
                    Ranks.freeze(mpi, Duration.ofMillis(500));
                } else if (world.rank() == 7) {
                    world.recovery().revoke();
                    ranks.kill(0);
                } else {
                    assertThatThrownBy(() -> world.receive(Buffer.of(new int[1]), 7, 0))
                            .hasMessageContaining("revoked");
                }
            });
        }
    }

    private void alltoall(Communicator world) {
        int[] out = IntStream.range(0, size).map(to -> world.rank() * size + to).toArray();
        int[] in = new int[size];
        world.alltoall(Buffer.of(out), Buffer.of(in));
        assertThat(in)
                .isEqualTo(IntStream.range(0, size)
                        .map(from -> from * size + world.rank())
                        .toArray());
    }

    private void countInNextNode(Communicator world) {
        try (Window<long[]> window = world.windows().allocate(Datatype.LONG, 1)) {
            window.lockAll();
            window.longs().increment((world.rank() + size / nodes) % size, 0);
            world.barrier();
            assertThat(window.longs().get(world.rank(), 0)).isEqualTo(1);
            window.unlockAll();
        }
    }

    private void report(String step, Ranks ranks) throws IOException {
        if (SCALE != null) {
            long millis = (System.nanoTime() - startNs) / 1_000_000;
            Process du = new ProcessBuilder("du", "-sk", ranks.directory().toString()).start();
            System.out.printf(
                    "%-20s %6d ms; for each rank %5d KiB of heap, %5d KiB of shared memory, %d descriptors%n",
                    step,
                    millis,
                    (heapBytes() - heapBefore) / 1024 / size,
                    Long.parseLong(du.inputReader().readLine().split("\t")[0]) / size,
                    (descriptors() - descriptorsBefore) / size);
            startNs = System.nanoTime();
        }
    }

    private static Stream<Path> files(Ranks ranks) throws IOException {
        try (Stream<Path> files = Files.walk(ranks.directory())) {
            return files.toList().stream();
        }
    }

    private static long heapBytes() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    private static long descriptors() {
        return ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getOpenFileDescriptorCount();
    }
}
