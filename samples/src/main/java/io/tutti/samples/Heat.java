package io.tutti.samples;

import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.RequestScope;
import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.error.MpiException;
import io.tutti.op.DoubleOp;
import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import javax.imageio.ImageIO;

/**
 * Finds the steady temperature of a square plate whose top edge is held at 100 degrees and whose other edges at 0.
 *
 * <p>Each step replaces every cell by the mean of its four neighbours (Jacobi's method). A rank owns a strip of rows.
 * It also keeps a copy of the row above and the row below its strip, the halos, which it swaps with its neighbours
 * before each step.
 */
public final class Heat {
    private static final String USAGE = "usage: heat [--size CELLS] [--tolerance DEGREES] [--steps MOST] [--png FILE]\n"
            + "            [--checkpoint FILE] [--every STEPS] [--restart FILE]";
    private static final double HOT = 100;
    static final int MAX_SIZE = 32_768;
    private static final int STEPS_PER_CHECK = 10;
    private static final int HALO = 1;
    private static final int STRIP = 2;

    private final Communicator world;
    private final int size;
    private final int width;
    private final int rows;
    private double[] cells;
    private double[] next;
    private int step;
    private double residual = Double.POSITIVE_INFINITY;

    private Heat(Communicator world, int size) {
        this.world = world;
        this.size = size;
        width = size + 2;
        rows = firstRowOf(world.rank() + 1) - firstRowOf(world.rank());
        cells = new double[(rows + 2) * width];
        if (world.rank() == 0) {
            Arrays.fill(cells, 0, width, HOT); // no neighbour overwrites this halo: it is the plate's top edge
        }
        next = cells.clone();
    }

    /** Runs one rank of the solver. */
    public static void main(String[] args) throws IOException {
        try (Mpi mpi = Mpi.init()) {
            Communicator world = mpi.world();
            if (Arrays.asList(args).contains("--help")) {
                print(world, USAGE);
                return;
            }
            Settings settings;
            try {
                settings = Settings.parse(args, world.size());
            } catch (IllegalArgumentException e) {
                mpi.abort(2, e.getMessage() + "\n" + USAGE);
                return;
            }
            Heat heat;
            try {
                heat = settings.restart.isEmpty() ? new Heat(world, settings.size) : restart(world, settings);
            } catch (MpiException | IllegalArgumentException e) {
                mpi.abort(2, String.valueOf(e.getMessage()));
                return;
            }
            heat.solve(settings);
            if (!settings.png.isEmpty()) {
                heat.draw(Path.of(settings.png));
            }
        }
    }

    private static Heat restart(Communicator world, Settings settings) {
        Checkpoint checkpoint = new Checkpoint(world, Path.of(settings.restart));
        Checkpoint.State state = checkpoint.readState();
        if (state.size() < world.size() || (settings.hasSize && settings.size != state.size())) {
            throw new IllegalArgumentException("%s has %d rows, which does not suit %s"
                    .formatted(
                            settings.restart,
                            state.size(),
                            state.size() < world.size() ? world.size() + " ranks" : "--size " + settings.size));
        }
        Heat heat = new Heat(world, state.size());
        checkpoint.readRows(state, heat.firstRowOf(world.rank()), heat.strip());
        heat.step = state.step();
        heat.residual = state.residual();
        print(world, "restarted from %s at step %d", settings.restart, heat.step);
        return heat;
    }

    private void solve(Settings settings) {
        double tolerance = settings.tolerance;
        int maxSteps = settings.steps;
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
            if (!settings.checkpoint.isEmpty() && (isLast || step % settings.every == 0)) {
                new Checkpoint(world, Path.of(settings.checkpoint))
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
        try (RequestScope pending = world.requests()) { // closing it waits for all four
            pending.receive(row(0), above, HALO);
            pending.receive(row(rows + 1), below, HALO);
            pending.send(row(1), above, HALO);
            pending.send(row(rows), below, HALO);
        }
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

    /** Rank 0 collects the strips and paints them, from blue for cold to red for hot. */
    private void draw(Path file) throws IOException {
        if (world.rank() != 0) {
            world.send(Buffer.of(cells, width, (long) rows * width), 0, STRIP);
            return;
        }
        double[] plate = Arrays.copyOfRange(cells, width, (size + 1) * width);
        for (int rank = 1; rank < world.size(); rank++) {
            int start = firstRowOf(rank) * width;
            world.receive(Buffer.of(plate, start, firstRowOf(rank + 1) * width - start), rank, STRIP);
        }
        BufferedImage image = new BufferedImage(size, size, BufferedImage.TYPE_INT_RGB);
        for (int y = 0; y < size; y++) {
            for (int x = 0; x < size; x++) {
                float coldness = (float) (1 - plate[y * width + x + 1] / HOT);
                image.setRGB(x, y, Color.HSBtoRGB(coldness * 2 / 3, 1, 1));
            }
        }
        try (OutputStream out = Files.newOutputStream(file)) {
            ImageIO.write(image, "png", out);
        }
        print(world, "wrote %s", file);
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

    private static final class Settings {
        int size = 256;
        double tolerance = 0.01;
        int steps = 1_000_000;
        String png = "";
        String checkpoint = "";
        int every = 1000;
        String restart = "";
        boolean hasSize;

        static Settings parse(String[] args, int ranks) {
            Settings settings = new Settings();
            for (int i = 0; i < args.length; i += 2) {
                String value = i + 1 < args.length ? args[i + 1] : "";
                switch (args[i]) {
                    case "--size" -> settings.size = Integer.parseInt(value);
                    case "--tolerance" -> settings.tolerance = Double.parseDouble(value);
                    case "--steps" -> settings.steps = Integer.parseInt(value);
                    case "--png" -> settings.png = value;
                    case "--checkpoint" -> settings.checkpoint = value;
                    case "--every" -> settings.every = Integer.parseInt(value);
                    case "--restart" -> settings.restart = value;
                    default -> throw new IllegalArgumentException("unknown option " + args[i]);
                }
                settings.hasSize |= args[i].equals("--size");
                if (value.isEmpty()) {
                    throw new IllegalArgumentException(args[i] + " needs a value");
                }
            }
            if (settings.every < 1) {
                throw new IllegalArgumentException("--every must be at least 1, not " + settings.every);
            }
            boolean setsSize = settings.hasSize || settings.restart.isEmpty();
            if (setsSize && (settings.size < ranks || settings.size > MAX_SIZE)) {
                throw new IllegalArgumentException(
                        "--size must be from " + ranks + " to " + MAX_SIZE + ", not " + settings.size);
            }
            return settings;
        }
    }
}
