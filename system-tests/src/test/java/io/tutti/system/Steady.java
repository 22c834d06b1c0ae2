package io.tutti.system;

import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.buffer.Buffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * Exchanges short and long blocks among all ranks and checks them, until the file {@code args[0]} exists. Each rank
 * first prints its number and its process id.
 */
public final class Steady {
    private Steady() {}

    public static void main(String[] args) throws InterruptedException {
        try (Mpi mpi = Mpi.init()) {
            Communicator world = mpi.world();
            exchange(world, 0);
            System.out.println(world.rank() + " " + ProcessHandle.current().pid());
            int round = 1;
            while (world.broadcast(round < 20 || !Files.exists(Path.of(args[0])), 0)) {
                exchange(world, round++);
                Thread.sleep(10);
            }
            if (world.recovery().agree(true) && world.rank() == 0) {
                System.out.println("verified");
            }
        }
    }

    static void exchange(Communicator world, int round) {
        int count = round % 2 == 0 ? 30_000 : 10;
        int size = world.size();
        long[] out = new long[count * size];
        long[] in = new long[count * size];
        Arrays.setAll(out, i -> element(round, world.rank(), i));
        world.alltoall(Buffer.of(out), Buffer.of(in));
        for (int i = 0; i < in.length; i++) {
            if (in[i] != element(round, i / count, world.rank() * count + i % count)) {
                throw new AssertionError("element " + i + " of round " + round + " is " + in[i]);
            }
        }
    }

    private static long element(long round, long rank, int index) {
        return round << 40 | rank << 32 | index;
    }
}
