package io.tutti.system;

import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.buffer.Buffer;
import java.util.Arrays;
import java.util.Locale;

/**
 * Times the round trips of one datagram between two ranks, and prints percentiles. Each is the last of its link, so
 * where the network drops some, the slowest trips show what the repair costs.
 */
public final class Repairs {
    private static final int TRIPS = 5000;

    private Repairs() {}

    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            Communicator world = mpi.world();
            Buffer<byte[]> ball = Buffer.of(new byte[1000]);
            long[] tripsNs = new long[TRIPS];
            // The first half lets the compiler finish.
            for (int trip = 0; trip < 2 * TRIPS; trip++) {
                long startNs = System.nanoTime();
                if (world.rank() == 0) {
                    world.send(ball, 1, 0);
                    world.receive(ball, 1, 0);
                } else {
                    world.receive(ball, 0, 0);
                    world.send(ball, 0, 0);
                }
                tripsNs[trip % TRIPS] = System.nanoTime() - startNs;
            }
            Arrays.sort(tripsNs);
            for (int percent : world.rank() == 0 ? new int[] {50, 85, 95, 99, 100} : new int[0]) {
                System.out.printf(
                        Locale.ROOT, "%3d%% within %.3f ms%n", percent, tripsNs[TRIPS * percent / 100 - 1] / 1e6);
            }
        }
    }
}
