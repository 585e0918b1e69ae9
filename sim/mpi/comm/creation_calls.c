/* Making and freeing communicators. */
#include "sim/mpi/comm/duplicate.h"
#include "sim/mpi/comm/local.h"
#include "sim/mpi/comm/split.h"
#include "sim/mpi/comm/topology.h"

static int split(Rank *rank, MPI_Comm comm, int color, int key, MPI_Comm *out)
{
    Comm *parent = comm_of(rank, comm), *made;
    if (!parent || !out || (color < 0 && color != MPI_UNDEFINED))
        return call_leave(rank, comm, local_check(parent, false));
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
    if (split_type != MPI_COMM_TYPE_SHARED && split_type != MPI_UNDEFINED)
        return call_leave(rank, comm, MPI_ERR_ARG);
    return split(rank, comm, split_type == MPI_COMM_TYPE_SHARED ? rank->node : MPI_UNDEFINED, key, out);
}

/* The groups of different ranks are equal or disjoint, so the first member tells them apart. */
EXPORTED int MPI_Comm_create(MPI_Comm comm, MPI_Group group_handle, MPI_Comm *out)
{
    Rank *rank = CALL_ENTER();
    const Group *group = group_of(group_handle);
    if (!group)
        return call_leave(rank, comm, MPI_ERR_GROUP);
    return split(rank, comm, group->rank == MPI_UNDEFINED ? MPI_UNDEFINED : group->team->members[0],
                 group->rank, out);
}

EXPORTED int MPI_Comm_create_group(MPI_Comm comm, MPI_Group group_handle, int tag, MPI_Comm *out)
{
    Rank *rank = CALL_ENTER();
    const Group *group = group_of(group_handle);
    Comm *parent = comm_of(rank, comm), *made = NULL;
    if (!parent || !out)
        return call_leave(rank, comm, local_check(parent, false));
    if (!group || tag < 0)
        return call_leave(rank, comm, group ? MPI_ERR_TAG : MPI_ERR_GROUP);
    int error = group->rank == MPI_UNDEFINED ? MPI_SUCCESS : comm_found(parent, group, tag, &made);
    *out = made ? made->handle : MPI_COMM_NULL;
    return call_leave(rank, comm, error);
}

/* On the program's side, for its callbacks. */
static int free_comm(MPI_Comm *handle)
{
    Comm *comm = handle && *handle != MPI_COMM_WORLD && *handle != MPI_COMM_SELF ? local_comm(*handle) : NULL;
    if (!comm)
        return MPI_ERR_COMM;
    if (comm->extras) {
        int error = notes_clear(&comm->extras->notes, *handle);
        if (error)
            return error;
        g_clear_pointer(&comm->extras->topology, comm_topology_unref);
        g_clear_pointer(&comm->extras, g_free);
    }
    comm_close(comm);
    *handle = MPI_COMM_NULL;
    return MPI_SUCCESS;
}

static int duplicate(Rank *rank, MPI_Comm comm, MPI_Comm *out, MPI_Request *request)
{
    const char *call = rank->call;
    Comm *parent = comm_of(rank, comm), *made;
    if (!parent || !out)
        return call_leave(rank, comm, local_check(parent, false));
    int error = comm_duplicate(parent, &made, request);
    *out = made ? made->handle : MPI_COMM_NULL;
    if (call_leave(rank, comm, error) || !parent->extras)
        return error;
    if (parent->extras->topology)
        comm_extras(made)->topology = g_rc_box_acquire(parent->extras->topology);
    error = notes_copy(&parent->extras->notes, comm, &comm_extras(made)->notes);
    if (error)
        free_comm(out);
    return local_result(call, comm, error);
}

EXPORTED int MPI_Comm_dup(MPI_Comm comm, MPI_Comm *out)
{
    return duplicate(CALL_ENTER(), comm, out, NULL);
}

EXPORTED int MPI_Comm_dup_with_info(MPI_Comm comm, MPI_Info info, MPI_Comm *out)
{
    (void)info;
    return duplicate(CALL_ENTER(), comm, out, NULL);
}

EXPORTED int MPI_Comm_idup(MPI_Comm comm, MPI_Comm *out, MPI_Request *request)
{
    return duplicate(CALL_ENTER(), comm, request ? out : NULL, request);
}

EXPORTED int MPI_Comm_free(MPI_Comm *handle)
{
    int error = free_comm(handle);
    return LOCAL_RESULT(handle ? *handle : MPI_COMM_NULL, error);
}

EXPORTED int MPI_Comm_disconnect(MPI_Comm *handle)
{
    int error = handle ? MPI_Barrier(*handle) : MPI_SUCCESS;
    return error ? error : MPI_Comm_free(handle);
}
