#include "tally.h"

#include <mpi.h>

static int total, n_reductions;

void tally_add(int amount)
{
    total += amount;
}

int tally_total(void)
{
    return total;
}

int tally_reductions(void)
{
    return n_reductions;
}

int MPI_Allreduce(const void *from, void *to, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
    n_reductions++;
    return PMPI_Allreduce(from, to, count, type, op, comm);
}
