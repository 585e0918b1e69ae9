/* Error handlers of communicators. */
#include "sim/mpi/core/call.h"
#include "sim/mpi/core/communicator.h"

EXPORTED int MPI_Comm_create_errhandler(MPI_Comm_errhandler_function *function, MPI_Errhandler *out)
{
    if (function && out)
        *out = errhandler_new(function);
    return CALL_RESULT(function && out ? MPI_SUCCESS : MPI_ERR_ARG);
}

/* A handler is one pointer, which is kept so that no holder needs to count references. */
EXPORTED int MPI_Errhandler_free(MPI_Errhandler *errhandler)
{
    if (errhandler)
        *errhandler = MPI_ERRHANDLER_NULL;
    return CALL_RESULT(errhandler ? MPI_SUCCESS : MPI_ERR_ARG);
}

EXPORTED int MPI_Comm_set_errhandler(MPI_Comm handle, MPI_Errhandler errhandler)
{
    Rank *rank = CALL_ENTER();
    Comm *comm = comm_of(rank, handle);
    if (comm && errhandler)
        comm->errhandler = errhandler;
    return call_leave(rank, handle, !comm ? MPI_ERR_COMM : errhandler ? MPI_SUCCESS : MPI_ERR_ARG);
}

EXPORTED int MPI_Comm_get_errhandler(MPI_Comm handle, MPI_Errhandler *out)
{
    Rank *rank = CALL_ENTER();
    const Comm *comm = comm_of(rank, handle);
    if (comm && out)
        *out = comm->errhandler;
    return call_leave(rank, handle, !comm ? MPI_ERR_COMM : out ? MPI_SUCCESS : MPI_ERR_ARG);
}

EXPORTED int MPI_Comm_call_errhandler(MPI_Comm handle, int error)
{
    call_leave(CALL_ENTER(), handle, error);
    return MPI_SUCCESS;
}

/* The names of MPI-1. */

EXPORTED int MPI_Errhandler_create(MPI_Handler_function *function, MPI_Errhandler *out)
{
    return MPI_Comm_create_errhandler(function, out);
}

EXPORTED int MPI_Errhandler_set(MPI_Comm handle, MPI_Errhandler errhandler)
{
    return MPI_Comm_set_errhandler(handle, errhandler);
}

EXPORTED int MPI_Errhandler_get(MPI_Comm handle, MPI_Errhandler *out)
{
    return MPI_Comm_get_errhandler(handle, out);
}
