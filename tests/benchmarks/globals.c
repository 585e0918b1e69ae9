/* Starts and ends, and fails unless each rank has its own copy of a global. */
#include <mpi.h>

int own_rank;

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &own_rank);
    int rank = own_rank;
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
    return own_rank != rank;
}
