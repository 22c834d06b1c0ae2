package io.tutti.samples;

import io.tutti.Grid;
import io.tutti.Mpi;
import io.tutti.array.ArrayLayout;
import io.tutti.array.DistributedArray;
import io.tutti.array.Npy;
import io.tutti.array.Stencil;
import io.tutti.buffer.Datatype;
import io.tutti.op.DoubleOp;
import java.nio.file.Path;

/** A wave fades in a periodic cube, under a stencil of seven points. Any number of ranks gives the same bits. */
public final class Diffusion {
    private static final String USAGE = "stencil [--npy FILE]";
    private static final int N = 48;
    private static final int STEPS = 50;
    private static final double ANGLE = 2 * Math.PI / N;

    private Diffusion() {}

    /** Runs one rank of the stencil. */
    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            if (args.length == 0 || (args.length == 2 && args[0].equals("--npy"))) {
                solve(mpi, args);
            } else if (!Usage.helps(mpi, args, USAGE)) {
                Usage.refuse(mpi, "cannot use '" + String.join(" ", args) + "'", USAGE);
            }
        }
    }

    private static void solve(Mpi mpi, String[] args) {
        Grid grid = Grid.balanced(mpi.world().size(), 0, 0, 0).periodicIn(0, 1, 2);
        ArrayLayout layout = ArrayLayout.of(grid, N, N, N).withGhosts(Stencil.STAR, 1);
        try (DistributedArray<double[]> u = DistributedArray.of(mpi.world(), Datatype.DOUBLE, layout)) {
            double[] a = u.data();
            double[] next = new double[a.length];
            int di = u.stride(0);
            int dj = u.stride(1);
            u.forEachCell((c, index) -> a[c] = wave(index));
            for (int step = 0; step < STEPS; step++) {
                u.exchangeGhosts();
                u.forEachCell((c, index) ->
                        next[c] = (2 * a[c] + a[c - di] + a[c + di] + a[c - dj] + a[c + dj] + a[c - 1] + a[c + 1]) / 8);
                System.arraycopy(next, 0, a, 0, a.length);
            }
            if (args.length > 0) {
                Npy.save(u, Path.of(args[1]));
            }
            // A step only scales the wave, by a factor that is known.
            double scale = Math.pow((1 + Math.cos(ANGLE) + Math.cos(2 * ANGLE) + Math.cos(3 * ANGLE)) / 4, STEPS);
            u.forEachCell((c, index) -> a[c] = Math.abs(a[c] - scale * wave(index)));
            Usage.conclude(mpi, u.allreduce(DoubleOp.MAX)[0] < 1e-12, "stencil: " + STEPS + " steps of " + layout);
        }
    }

    private static double wave(int[] index) {
        return StrictMath.sin(ANGLE * (index[0] + 2 * index[1] + 3 * index[2]));
    }
}
