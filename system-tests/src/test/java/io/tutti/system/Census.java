package io.tutti.system;

import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.buffer.Buffer;
import java.util.Arrays;

/** Checks a large broadcast, and prints where the rank runs. With "die", rank 0 dies while the others wait for it. */
public final class Census {
    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            Communicator world = mpi.world();
            int[] expected = new int[100_000];
            Arrays.setAll(expected, i -> i);
            int[] data = world.rank() == 0 ? expected : new int[expected.length];
            world.broadcast(Buffer.of(data), 0);
            int neighbors = world.splitByNode(0).size();
            if (Arrays.asList(args).contains("die") && world.rank() == 0) {
                Runtime.getRuntime().halt(7);
            }
            world.barrier();
            System.out.printf(
                    "%d/%d on %s with %d %s%n",
                    world.rank(),
                    world.size(),
                    mpi.processorName(),
                    neighbors,
                    Arrays.equals(data, expected) ? "ok" : "WRONG");
        }
    }
}
