/* A user's project in small: a library with variables, a profiling layer, and three ways to build them. */
#include "tally.h"

#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank, own, sum;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    tally_add(rank + 1);
    MPI_Barrier(MPI_COMM_WORLD);
    own = tally_total();
    MPI_Allreduce(&own, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    fprintf(stdout, "own=%d sum=%d reductions=%d\n", own, sum, tally_reductions());
    MPI_Finalize();
    return 0;
}
