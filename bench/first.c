/* The twin of FirstSeconds.java. */
#include <mpi.h>
#include <stdio.h>

enum { SECONDS = 8, CALLS_PER_CLOCK_READ = 16 };

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    double start = MPI_Wtime(), micros[SECONDS + 1];
    for (int second = 1; second <= SECONDS; second++) {
        double begin = MPI_Wtime(), is_over;
        long calls = 0;
        do {
            double own = ++calls % CALLS_PER_CLOCK_READ == 0 && MPI_Wtime() - start > second;
            MPI_Allreduce(&own, &is_over, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
        } while (!is_over);
        micros[second] = (MPI_Wtime() - begin) * 1e6 / calls;
    }
    for (int second = 1; rank == 0 && argc > 1 && second <= SECONDS; second *= 2) {
        printf("%s: second %d,8,%.3f,us,\n", argv[1], second, micros[second]);
    }
    return MPI_Finalize();
}
