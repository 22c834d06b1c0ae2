package io.tutti.system;

import io.tutti.Communicator;
import io.tutti.Group;
import io.tutti.Mpi;
import io.tutti.error.MpiException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Exchanges data until that fails, and then shrinks and checks what is left. The ranks that are named as arguments halt
 * on the way. Each rank prints {@code ready}, and each survivor its error and its {@link #verdict}.
 */
public final class Recovering {
    private Recovering() {}

    public static void main(String[] args) throws InterruptedException {
        try (Mpi mpi = Mpi.init()) {
            Communicator world = mpi.world();
            Steady.exchange(world, 0);
            world.recovery().agree(true);
            System.out.println("ready");
            try {
                for (int round = 1; ; round++) {
                    if (round == 3 && List.of(args).contains(String.valueOf(world.rank()))) {
                        Runtime.getRuntime().halt(7);
                    }
                    Steady.exchange(world, round);
                    Thread.sleep(10);
                }
            } catch (MpiException e) {
                System.out.println(e.getMessage());
            }
            Communicator rest = world.recovery().shrink();
            Steady.exchange(rest, 0);
            Group lost = world.group().difference(rest.group());
            int[] numbers = lost.translate(IntStream.range(0, lost.size()).toArray(), world.group());
            if (rest.recovery().agree(true)) {
                System.out.println(verdict(numbers));
            }
        }
    }

    static String verdict(int... lost) {
        return "went on without " + Arrays.toString(lost);
    }
}
