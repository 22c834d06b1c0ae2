package io.tutti.samples;

import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.buffer.Buffer;

/** Passes a token round all ranks. Each adds one to it, so it comes home as the number of hops. */
public final class Ring {
    private static final int LAPS = 10;
    private static final int TOKEN = 0;

    private Ring() {}

    /** Runs one rank of the ring. */
    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            Communicator world = mpi.world();
            int next = (world.rank() + 1) % world.size();
            int previous = Math.floorMod(world.rank() - 1, world.size());
            boolean isFirst = world.rank() == 0;
            int[] hops = {0};
            Buffer<int[]> token = Buffer.of(hops);

            for (int lap = 0; lap < LAPS; lap++) {
                if (!isFirst) {
                    world.receive(token, previous, TOKEN);
                }
                hops[0]++;
                world.send(token, next, TOKEN);
                if (isFirst) {
                    world.receive(token, previous, TOKEN);
                }
            }
            if (isFirst) {
                System.out.println(
                        "the token made " + hops[0] + " hops in " + LAPS + " laps of " + world.size() + " ranks");
            }
        }
    }
}
