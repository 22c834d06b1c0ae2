package io.tutti.samples;

import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.op.DoubleOp;
import java.util.Locale;

/** Finds pi as the area under 4 / (1 + x * x) from 0 to 1. The ranks take turns at thin strips, and then add up. */
public final class Pi {
    private static final int STRIPS = 10_000_000;

    private Pi() {}

    /** Runs one rank of the integration. */
    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            Communicator world = mpi.world();
            int ranks = world.size();
            double heights = 0;
            for (int strip = world.rank(); strip < STRIPS; strip += ranks) {
                double x = (strip + 0.5) / STRIPS;
                heights += 4 / (1 + x * x);
            }
            double pi = world.allreduce(heights, DoubleOp.SUM) / STRIPS;
            if (world.rank() == 0) {
                System.out.printf(Locale.ROOT, "pi is about %.10f, off by %.1e%n", pi, Math.abs(pi - Math.PI));
            }
        }
    }
}
