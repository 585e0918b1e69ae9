#include "sim/mpi/core/call.h"

#include "sim/mpi/core/communicator.h"
#include "sim/mpi/core/ending.h"
#include "sim/mpi/core/guard.h"

Rank *call_enter(const char *name, const void *call_site)
{
    if (G_UNLIKELY(!rank_running()))
        ending_now(ENDING_REFUSED, name,
                   g_strconcat(name, " was called from a reduction's operation or a thread", NULL));
    Rank *rank = rank_enter(call_site);
    rank->call = name;
    rank->clock_reads = 0;
    if (G_UNLIKELY(rank->phase != MPI_STARTED) && !g_str_has_prefix(name, "MPI_Init") &&
        !g_str_equal(name, "MPI_Abort"))
        ending_abort(rank,
                     g_strconcat("called ", name,
                                 rank->phase == MPI_FINALIZED ? " after MPI_Finalize" : " before MPI_Init",
                                 NULL));
    return rank;
}

static _Noreturn void abort_for(Rank *rank, int error, const char *detail)
{
    char name[MPI_MAX_ERROR_STRING] = "an error";
    int length;
    PMPI_Error_string(error, name, &length);
    ending_abort(rank, g_strdup_printf("got %s in %s", detail ? detail : name, rank->call));
}

int call_leave_through(Rank *rank, MPI_Errhandler errhandler, void *handle, int error)
{
    if (error != MPI_SUCCESS) {
        const char *detail = g_steal_pointer(&rank->error_detail);
        if (errhandler == MPI_ERRORS_ARE_FATAL)
            abort_for(rank, error, detail);
    }
    rank->call = NULL;
    rank_leave(rank);
    int code = error;
    if (error != MPI_SUCCESS && errhandler != MPI_ERRORS_RETURN)
        (*(MPI_Comm_errhandler_function **)errhandler)((MPI_Comm *)&handle, &code);
    return error;
}

int call_leave(Rank *rank, MPI_Comm comm, int error)
{
    if (error == MPI_SUCCESS)
        return call_leave_through(rank, NULL, NULL, error);
    const Comm *raised_on = comm_of(rank, comm_of(rank, comm) ? comm : MPI_COMM_WORLD);
    return call_leave_through(rank, raised_on->errhandler, raised_on->handle, error);
}

int call_result(const char *name, int error)
{
    if (error == MPI_SUCCESS || !rank_running())
        return error;
    return call_leave(call_enter(name, NULL), MPI_COMM_WORLD, error);
}

MPI_Errhandler errhandler_new(MPI_Comm_errhandler_function *function)
{
    return g_memdup2(&function, sizeof function);
}
