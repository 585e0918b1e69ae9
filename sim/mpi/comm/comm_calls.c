/* Making, asking about and freeing communicators. */
#include "sim/mpi/comm/split.h"
#include "sim/mpi/core/call.h"

static int split(Rank *rank, MPI_Comm comm, int color, int key, MPI_Comm *out)
{
    Comm *parent = comm_of(rank, comm);
    if (!parent)
        return call_leave(rank, comm, MPI_ERR_COMM);
    if (!out || (color < 0 && color != MPI_UNDEFINED))
        return call_leave(rank, comm, MPI_ERR_ARG);
    Comm *made;
    int error = comm_split(parent, color, key, &made);
    *out = made ? made->handle : MPI_COMM_NULL;
    return call_leave(rank, comm, error);
}

EXPORTED int MPI_Comm_split(MPI_Comm comm, int color, int key, MPI_Comm *out)
{
    return split(CALL_ENTER(), comm, color, key, out);
}

EXPORTED int MPI_Comm_split_type(MPI_Comm comm, int split_type, int key, MPI_Info info, MPI_Comm *out)
{
    (void)info;
    Rank *rank = CALL_ENTER();
    return split(rank, comm, split_type == MPI_COMM_TYPE_SHARED ? rank->node : MPI_UNDEFINED, key, out);
}

EXPORTED int MPI_Comm_dup(MPI_Comm comm, MPI_Comm *out)
{
    return split(CALL_ENTER(), comm, 0, 0, out);
}

EXPORTED int MPI_Comm_free(MPI_Comm *handle)
{
    Rank *rank = CALL_ENTER();
    Comm *comm =
        handle && *handle != MPI_COMM_WORLD && *handle != MPI_COMM_SELF ? comm_of(rank, *handle) : NULL;
    if (comm) {
        comm_close(comm);
        *handle = MPI_COMM_NULL;
    }
    return call_leave(rank, MPI_COMM_WORLD, comm ? MPI_SUCCESS : MPI_ERR_COMM);
}

EXPORTED int MPI_Comm_rank(MPI_Comm handle, int *out)
{
    Rank *rank = CALL_ENTER();
    const Comm *comm = comm_of(rank, handle);
    if (comm && out)
        *out = comm->rank;
    return call_leave(rank, handle, !comm ? MPI_ERR_COMM : out ? MPI_SUCCESS : MPI_ERR_ARG);
}

EXPORTED int MPI_Comm_size(MPI_Comm handle, int *out)
{
    Rank *rank = CALL_ENTER();
    const Comm *comm = comm_of(rank, handle);
    if (comm && out)
        *out = comm->team->size;
    return call_leave(rank, handle, !comm ? MPI_ERR_COMM : out ? MPI_SUCCESS : MPI_ERR_ARG);
}
