/* A job that does nothing, for timing from launch to exit. Empty.java is its twin. */
#include <mpi.h>

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    return MPI_Finalize();
}
