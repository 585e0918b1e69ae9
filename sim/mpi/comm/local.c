#include "sim/mpi/comm/local.h"

#include "sim/mpi/core/guard.h"
#include "sim/mpi/core/world.h"

Rank *local_rank(void)
{
    return guard.acting ? guard.acting : guard.current;
}

Comm *local_comm(MPI_Comm handle)
{
    Rank *rank = local_rank();
    return rank->phase == MPI_STARTED ? comm_of(rank, handle) : NULL;
}

int local_result(const char *name, MPI_Comm comm, int error)
{
    return error && rank_running() ? call_leave(call_enter(name, NULL), comm, error) : error;
}

Library *local_library(void)
{
    static Library *libraries;
    if (!libraries)
        libraries = g_new0(Library, world.n_ranks);
    Library *library = &libraries[local_rank()->index];
    if (!library->file_errhandler)
        *library = (Library){.last_error_code = MPI_ERR_LASTCODE, .file_errhandler = MPI_ERRORS_RETURN};
    return library;
}

CommExtras *comm_extras(Comm *comm)
{
    if (!comm->extras)
        comm->extras = g_new0(CommExtras, 1);
    return comm->extras;
}

int hints_in_use(MPI_Info *info)
{
    return info ? PMPI_Info_create(info) : MPI_ERR_ARG;
}
