package io.tutti.samples;

import io.tutti.Blocks;
import io.tutti.Communicator;
import io.tutti.Grid;
import io.tutti.Mpi;
import io.tutti.buffer.Buffer;
import io.tutti.op.DoubleOp;
import java.util.Locale;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;

/**
 * Solves Poisson's equation on the unit square by conjugate gradients, and compares with the known solution.
 *
 * <p>A rank owns a strip of rows. Applying the operator takes the rows next to the strip, which a neighborhood
 * collective brings; each dot product takes an allreduce.
 */
public final class ConjugateGradient {
    private static final String USAGE = "cg [CELLS]";
    private static final int MAX_SIZE = 16_384;
    private static final double TOLERANCE = 1e-11;
    private static final double MAX_ERROR = 1e-8;

    private final Communicator line;
    private final int size;
    private final int width;
    private final int firstRow;
    private final int rows;

    /** Like every vector here, it has a border of one cell, which is 0 or a neighbor's row. */
    private final double[] direction;

    private final Blocks edges;
    private final Blocks halos;

    private ConjugateGradient(Communicator line, int size) {
        this.line = line;
        this.size = size;
        width = size + 2;
        firstRow = size * line.rank() / line.size();
        rows = size * (line.rank() + 1) / line.size() - firstRow;
        direction = new double[(rows + 2) * width];
        int[] counts = {width, width};
        edges = Blocks.of(Buffer.of(direction), counts, new int[] {width, rows * width});
        halos = Blocks.of(Buffer.of(direction), counts, new int[] {0, (rows + 1) * width});
    }

    /** Runs one rank of the solver. */
    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            if (Usage.helps(mpi, args, USAGE)) {
                return;
            }
            int ranks = mpi.world().size();
            int size = (int) Usage.number(mpi, args, USAGE, Math.max(200, ranks), ranks, MAX_SIZE);
            try (Communicator line = mpi.world().cartesian(Grid.of(ranks)).orElseThrow()) {
                new ConjugateGradient(line, size).solve(mpi);
            }
        }
    }

    private void solve(Mpi mpi) {
        double[] solution = new double[direction.length];
        double[] image = new double[direction.length];
        double step = 1.0 / (size + 1);
        double[] residual = sample((x, y) -> 2 * (x * (1 - x) + y * (1 - y)) * step * step);
        System.arraycopy(residual, 0, direction, 0, residual.length);
        double norm = dot(residual, residual);
        double condition = norm * TOLERANCE * TOLERANCE;
        int iterations = 0;
        for (; norm > condition && iterations < 10 * size; iterations++) {
            applyLaplacian(image);
            double alpha = norm / dot(direction, image);
            for (int i = width; i < (rows + 1) * width; i++) {
                solution[i] += alpha * direction[i];
                residual[i] -= alpha * image[i];
            }
            double previous = norm;
            norm = dot(residual, residual);
            double beta = norm / previous;
            for (int i = width; i < (rows + 1) * width; i++) {
                direction[i] = residual[i] + beta * direction[i];
            }
        }
        // The five-point stencil is exact for this function, so all of the error is the solver's.
        double[] exact = sample((x, y) -> x * (1 - x) * y * (1 - y));
        double own = IntStream.range(0, exact.length)
                .mapToDouble(i -> Math.abs(solution[i] - exact[i]))
                .max()
                .orElseThrow();
        double error = line.allreduce(own, DoubleOp.MAX);
        Usage.conclude(
                mpi,
                error < MAX_ERROR,
                String.format(
                        Locale.ROOT,
                        "cg: %d x %d cells, %d iterations, largest error %.1e",
                        size,
                        size,
                        iterations,
                        error));
    }

    private void applyLaplacian(double[] image) {
        line.neighborAlltoallv(edges, halos);
        for (int row = 1; row <= rows; row++) {
            for (int i = row * width + 1; i <= row * width + size; i++) {
                image[i] = 4 * direction[i]
                        - direction[i - 1]
                        - direction[i + 1]
                        - direction[i - width]
                        - direction[i + width];
            }
        }
    }

    private double dot(double[] left, double[] right) {
        double sum = 0;
        for (int i = width; i < (rows + 1) * width; i++) {
            sum += left[i] * right[i];
        }
        return line.allreduce(sum, DoubleOp.SUM);
    }

    private double[] sample(DoubleBinaryOperator function) {
        double[] values = new double[direction.length];
        for (int row = 1; row <= rows; row++) {
            for (int column = 1; column <= size; column++) {
                values[row * width + column] =
                        function.applyAsDouble(column / (size + 1.0), (firstRow + row) / (size + 1.0));
            }
        }
        return values;
    }
}
