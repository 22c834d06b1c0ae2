package io.tutti.system;

import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.Window;
import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.op.IntOp;
import io.tutti.op.LongOp;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Takes a large job through its steps, and prints for each the time and the most that any rank holds. The last rank
 * halts near the end, so the job needs {@code --on-failure continue}. It needs Linux.
 */
public final class Crowd {
    private Crowd() {}

    public static void main(String[] args) throws IOException {
        long startMs = ManagementFactory.getRuntimeMXBean().getStartTime();
        try (Mpi mpi = Mpi.init()) {
            Communicator world = mpi.world();
            int size = world.size();
            startMs = report(world, "start and join", startMs);

            // Blocks of this size go straight from each rank to each other.
            int[] out = new int[512 * size];
            int[] in = new int[out.length];
            Arrays.fill(out, world.rank());
            world.alltoall(Buffer.of(out), Buffer.of(in));
            require(IntStream.range(0, in.length).allMatch(i -> in[i] == i / 512));
            startMs = report(world, "alltoall", startMs);

            require(world.allreduce(1, IntOp.SUM) == size);
            startMs = report(world, "allreduce", startMs);

            try (Window<long[]> window = world.windows().allocate(Datatype.LONG, 1)) {
                window.lockAll();
                require(window.longs().increment((world.rank() + size / 2) % size, 0) == 0);
                window.unlockAll();
            }
            startMs = report(world, "window and lockAll", startMs);

            world.recovery().agree(true);
            if (world.rank() == size - 1) {
                Runtime.getRuntime().halt(7);
            }
            Communicator rest = world.recovery().shrink();
            require(rest.allreduce(1, IntOp.SUM) == size - 1);
            report(rest, "kill and shrink", startMs);
        }
    }

    private static void require(boolean condition) {
        if (!condition) {
            throw new AssertionError("a result is wrong");
        }
    }

    /** Without the jars, which the JVM holds open whatever the job. */
    private static long descriptors() throws IOException {
        long count = 0;
        for (File descriptor : new File("/proc/self/fd").listFiles()) {
            count += descriptor.exists() && !descriptor.getCanonicalPath().endsWith(".jar") ? 1 : 0;
        }
        return count;
    }

    private static long report(Communicator ranks, String step, long startMs) throws IOException {
        long[] own = {
            System.currentTimeMillis() - startMs,
            Footprint.kibibytes("Pss_Anon") / 1024,
            Footprint.kibibytes("Pss_Shmem"),
            descriptors()
        };
        long[] most = new long[own.length];
        ranks.allreduce(Buffer.of(own), Buffer.of(most), LongOp.MAX);
        if (ranks.rank() == 0) {
            System.out.printf(
                    "%-20s %6d ms, %4d MiB private, %5d KiB shared, %d descriptors%n",
                    step, most[0], most[1], most[2], most[3]);
        }
        return System.currentTimeMillis();
    }
}
