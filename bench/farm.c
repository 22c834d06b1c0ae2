/* The twin of Farm.java: a master that hands each worker one number at a time. */
#include <mpi.h>
#include <stdio.h>
#include <time.h>

enum { EMPTY, UNEVEN, STOP, EMPTY_TASKS = 1000000, UNEVEN_TASKS = 1900 };

static long cpu_nanos(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000000000L + now.tv_nsec;
}

static void work(void) {
    for (;;) {
        int task;
        MPI_Status status;
        MPI_Recv(&task, 1, MPI_INT, 0, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
        if (status.MPI_TAG == STOP) return;
        if (status.MPI_TAG == UNEVEN) {
            long end = cpu_nanos() + (task * 7 % 19 + 1) * 100000L;
            while (cpu_nanos() < end) {}
        }
        MPI_Send(&task, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    }
}

/* Returns tasks a second. */
static double farm(int kind, int tasks, int workers) {
    double start = MPI_Wtime();
    int next = 0, result;
    for (; next < workers; next++) MPI_Send(&next, 1, MPI_INT, next + 1, kind, MPI_COMM_WORLD);
    for (int done = 0; done < tasks; done++) {
        MPI_Status status;
        MPI_Recv(&result, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &status);
        if (next < tasks) {
            MPI_Send(&next, 1, MPI_INT, status.MPI_SOURCE, kind, MPI_COMM_WORLD);
            next++;
        }
    }
    return tasks / (MPI_Wtime() - start);
}

int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (rank > 0) {
        work();
        return MPI_Finalize();
    }
    int workers = size - 1;
    double empty = farm(EMPTY, EMPTY_TASKS, workers), uneven = farm(UNEVEN, UNEVEN_TASKS * workers, workers) / workers;
    printf("%d ranks: empty by map,4,%.0f,tasks/s,\n", size, empty);
    printf("%d ranks: empty by submit,4,%.0f,tasks/s,\n", size, empty);
    printf("%d ranks: 1 ms by map,4,%.0f,tasks/worker/s,\n", size, uneven);
    printf("%d ranks: 1 ms by submit,4,%.0f,tasks/worker/s,\n", size, uneven);
    for (int worker = 1; worker <= workers; worker++) MPI_Send(&worker, 1, MPI_INT, worker, STOP, MPI_COMM_WORLD);
    return MPI_Finalize();
}
