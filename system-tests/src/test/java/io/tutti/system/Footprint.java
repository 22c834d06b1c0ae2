package io.tutti.system;

import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.buffer.Buffer;
import io.tutti.op.DoubleOp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/**
 * Uses every link, and prints the most that any rank takes: memory, and with a number of seconds as its argument also
 * the share of a core while it idles for that long. It needs Linux.
 */
public final class Footprint {
    private Footprint() {}

    private interface Pastime {
        void pass() throws InterruptedException;
    }

    public static void main(String[] args) throws Exception {
        try (Mpi mpi = Mpi.init()) {
            Communicator world = mpi.world();
            byte[] out = new byte[1 << 20];
            byte[] in = new byte[out.length];
            // Enough to touch every page of the largest links.
            for (int turn = 0; turn < 7 * world.size(); turn++) {
                int to = (world.rank() + turn) % world.size();
                world.sendReceive(
                        Buffer.of(out), to, 0, Buffer.of(in), Math.floorMod(world.rank() - turn, world.size()), 0);
            }
            for (String kind : List.of("Pss_Anon", "Pss_Shmem")) {
                report(world, kind + " MiB", kibibytes(kind) / 1024.0);
            }
            if (args.length > 0) {
                long millis = 1000 * Long.parseLong(args[0]);
                // The first spell lets the compiler finish.
                passToken(world, millis);
                report(world, "% of a core, asleep", load(() -> Thread.sleep(millis)));
                report(world, "% of a core, in a receive", load(() -> passToken(world, millis)));
            }
        }
    }

    /** All ranks but the first spend the time in a receive. */
    private static void passToken(Communicator world, long millis) throws InterruptedException {
        Buffer<int[]> token = Buffer.of(new int[1]);
        if (world.rank() == 0) {
            Thread.sleep(millis);
        } else {
            world.receive(token, world.rank() - 1, 0);
        }
        if (world.rank() + 1 < world.size()) {
            world.send(token, world.rank() + 1, 0);
        }
    }

    static long kibibytes(String kind) throws IOException {
        return Files.readAllLines(Path.of("/proc/self/smaps_rollup")).stream()
                .filter(line -> line.startsWith(kind + ":"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .sum();
    }

    private static double load(Pastime pastime) throws InterruptedException {
        Supplier<Duration> used =
                () -> ProcessHandle.current().info().totalCpuDuration().orElseThrow();
        Duration before = used.get();
        long startNs = System.nanoTime();
        pastime.pass();
        return 100.0 * used.get().minus(before).toNanos() / (System.nanoTime() - startNs);
    }

    private static void report(Communicator world, String what, double value) {
        double most = world.allreduce(value, DoubleOp.MAX);
        if (world.rank() == 0) {
            System.out.printf(Locale.ROOT, "%6.1f %s%n", most, what);
        }
    }
}
