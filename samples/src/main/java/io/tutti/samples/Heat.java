package io.tutti.samples;

import io.tutti.Blocks;
import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.error.MpiException;
import io.tutti.op.DoubleOp;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;

/**
 * Finds the steady temperature of a square plate whose top edge is held at 100 degrees and whose other edges at 0.
 *
 * <p>Each step replaces every cell by the mean of its four neighbors (Jacobi's method). A rank owns a strip of rows.
 * It also keeps a copy of the row above and the row below its strip, the halos, which it swaps with its neighbors
 * before each step.
 */
public final class Heat {
    static final double HOT = 100;
    static final int MAX_SIZE = 32_768;

    private static final int DEFAULT_SIZE = 256;
    private static final int STEPS_PER_CHECK = 10;
    private static final int HALO = 1;

    private final Communicator world;
    private final int size;
    private final int width;
    private final int rows;
    private double[] cells;
    private double[] next;
    private int step;
    private double residual = Double.POSITIVE_INFINITY;

    private Heat(Communicator world, int size) {
        if (size < world.size()) {
            throw new IllegalArgumentException(size + " rows are too few for " + world.size() + " ranks");
        }
        this.world = world;
        this.size = size;
        width = size + 2;
        rows = firstRowOf(world.rank() + 1) - firstRowOf(world.rank());
        cells = new double[(rows + 2) * width];
        if (world.rank() == 0) {
            Arrays.fill(cells, 0, width, HOT); // no neighbor overwrites this halo: it is the plate's top edge
        }
        next = cells.clone();
    }

    /** Runs one rank of the solver. */
    public static void main(String[] args) throws IOException {
        try (Mpi mpi = Mpi.init()) {
            if (Usage.helps(mpi, args, HeatOptions.USAGE)) {
                return;
            }
            HeatOptions options;
            Heat heat;
            try {
                options = new HeatOptions(args);
                heat = options.restart.isPresent()
                        ? restart(mpi.world(), options.restart.get(), options)
                        : new Heat(mpi.world(), options.size.orElse(DEFAULT_SIZE));
            } catch (MpiException | IllegalArgumentException e) {
                Usage.refuse(mpi, String.valueOf(e.getMessage()), HeatOptions.USAGE);
                return;
            }
            heat.solve(options);
            if (options.png.isPresent()) {
                heat.draw(options.png.get());
            }
        }
    }

    private static Heat restart(Communicator world, Path file, HeatOptions options) {
        Checkpoint checkpoint = new Checkpoint(world, file);
        Checkpoint.State state = checkpoint.readState();
        int wanted = options.size.orElse(state.size());
        if (wanted != state.size()) {
            throw new IllegalArgumentException(file + " has " + state.size() + " rows, but --size is " + wanted);
        }
        Heat heat = new Heat(world, state.size());
        checkpoint.readRows(state, heat.firstRowOf(world.rank()), heat.strip());
        heat.step = state.step();
        heat.residual = state.residual();
        print(world, "restarted from %s at step %d", file, heat.step);
        return heat;
    }

    private void solve(HeatOptions options) {
        double tolerance = options.tolerance;
        int maxSteps = options.steps;
        print(world, "heat: %d x %d cells on %d ranks", size, size, world.size());
        long start = System.nanoTime();
        while (residual > tolerance && step < maxSteps) {
            swapHalos();
            double change = relax();
            step++;
            if (step % STEPS_PER_CHECK == 0 || step == maxSteps) {
                // Every rank gets the same maximum, so all of them stop at the same step.
                residual = world.allreduce(change, DoubleOp.MAX);
                if (Integer.bitCount(step / STEPS_PER_CHECK) == 1) {
                    print(world, "step %7d  residual %.3e", step, residual);
                }
            }
            boolean isLast = residual <= tolerance || step == maxSteps;
            if (options.checkpoint.isPresent() && (isLast || step % options.every == 0)) {
                new Checkpoint(world, options.checkpoint.get())
                        .write(new Checkpoint.State(size, step, residual), firstRowOf(world.rank()), strip());
            }
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        double mean =
                world.allreduce(Arrays.stream(cells, width, (rows + 1) * width).sum(), DoubleOp.SUM) / size / size;
        String ending = residual > tolerance ? "stopped" : "converged";
        print(world, "%s after %d steps in %.2f s: residual %.6e, mean %.9f", ending, step, seconds, residual, mean);
    }

    private void swapHalos() {
        // Messages to and from PROC_NULL do nothing, so the first and the last strip need no code of their own.
        int above = world.rank() > 0 ? world.rank() - 1 : Communicator.PROC_NULL;
        int below = world.rank() < world.size() - 1 ? world.rank() + 1 : Communicator.PROC_NULL;
        world.withRequests(
                pending -> { // waits for all four
                    pending.receive(row(0), above, HALO);
                    pending.receive(row(rows + 1), below, HALO);
                    pending.send(row(1), above, HALO);
                    pending.send(row(rows), below, HALO);
                });
    }

    /** Takes one step, and returns the largest change of a cell. */
    private double relax() {
        double change = 0;
        for (int row = 1; row <= rows; row++) {
            for (int i = row * width + 1; i <= row * width + size; i++) {
                next[i] = (cells[i - width] + cells[i + width] + cells[i - 1] + cells[i + 1]) / 4;
                double difference = Math.abs(next[i] - cells[i]);
                // Math.max would also order NaNs and zeros, and take longer than the rest of the loop.
                change = difference > change ? difference : change;
            }
        }
        double[] previous = cells;
        cells = next;
        next = previous;
        return change;
    }

    /** Rank 0 collects the strips and paints them. */
    private void draw(Path file) throws IOException {
        if (world.rank() == 0) {
            int[] counts = new int[world.size()];
            Arrays.setAll(counts, rank -> (firstRowOf(rank + 1) - firstRowOf(rank)) * size);
            double[] plate = new double[size * size];
            world.gatherv(strip(), Blocks.of(Buffer.of(plate), counts), 0);
            HeatPicture.write(plate, size, file);
            print(world, "wrote %s", file);
        } else {
            world.gatherv(strip(), null, 0);
        }
    }

    /** This rank's rows without the halos and the edges, one item a row. */
    private Buffer<double[]> strip() {
        Datatype<double[]> row = Datatype.DOUBLE.contiguous(size).resized(0, (long) width * Double.BYTES);
        return Buffer.of(cells, width + 1L, rows, row);
    }

    private Buffer<double[]> row(int row) {
        return Buffer.of(cells, (long) row * width, width);
    }

    private int firstRowOf(int rank) {
        return rank * size / world.size();
    }

    @SuppressWarnings("AnnotateFormatMethod") // the annotation would be a dependency
    private static void print(Communicator world, String format, Object... values) {
        if (world.rank() == 0) {
            System.out.println(String.format(Locale.ROOT, format, values));
        }
    }
}
