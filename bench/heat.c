/* The sample "heat" in C, for a fixed number of steps: heat --size N --steps N. Keep it in step with Heat.java. */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { HALO = 1, STEPS_PER_CHECK = 10 };
static const double HOT = 100;

static int rank, ranks, size, width, rows;

static void swap_halos(double *cells) {
    int above = rank > 0 ? rank - 1 : MPI_PROC_NULL, below = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;
    MPI_Request pending[4];
    MPI_Irecv(cells, width, MPI_DOUBLE, above, HALO, MPI_COMM_WORLD, &pending[0]);
    MPI_Irecv(cells + (rows + 1) * width, width, MPI_DOUBLE, below, HALO, MPI_COMM_WORLD, &pending[1]);
    MPI_Isend(cells + width, width, MPI_DOUBLE, above, HALO, MPI_COMM_WORLD, &pending[2]);
    MPI_Isend(cells + rows * width, width, MPI_DOUBLE, below, HALO, MPI_COMM_WORLD, &pending[3]);
    MPI_Waitall(4, pending, MPI_STATUSES_IGNORE);
}

static double relax(const double *restrict cells, double *restrict next) {
    double change = 0;
    for (int row = 1; row <= rows; row++) {
        for (int i = row * width + 1; i <= row * width + size; i++) {
            next[i] = (cells[i - width] + cells[i + width] + cells[i - 1] + cells[i + 1]) / 4;
            double difference = fabs(next[i] - cells[i]);
            change = difference > change ? difference : change;
        }
    }
    return change;
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (argc < 5) MPI_Abort(MPI_COMM_WORLD, 2);
    size = atoi(argv[2]);
    int steps = atoi(argv[4]);
    width = size + 2;
    rows = (rank + 1) * size / ranks - rank * size / ranks;
    double *cells = calloc((rows + 2) * width, sizeof *cells), *next = calloc((rows + 2) * width, sizeof *next);
    for (int i = 0; rank == 0 && i < width; i++) cells[i] = next[i] = HOT;

    double start = MPI_Wtime(), residual = INFINITY;
    for (int step = 1; step <= steps; step++) {
        swap_halos(cells);
        double change = relax(cells, next), *previous = cells;
        cells = next;
        next = previous;
        if (step % STEPS_PER_CHECK == 0 || step == steps) {
            MPI_Allreduce(&change, &residual, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
        }
    }
    if (rank == 0) printf("stopped after %d steps in %.2f s: residual %.6e\n", steps, MPI_Wtime() - start, residual);
    return MPI_Finalize();
}
