/* Asking about communicators, and their names and attributes. */
#include "sim/mpi/comm/group.h"
#include "sim/mpi/comm/local.h"
#include "sim/mpi/core/world.h"

EXPORTED int MPI_Comm_rank(MPI_Comm handle, int *rank)
{
    const Comm *comm = local_comm(handle);
    if (comm && rank)
        *rank = comm->rank;
    return LOCAL_RESULT(handle, local_check(comm, rank));
}

EXPORTED int MPI_Comm_size(MPI_Comm handle, int *size)
{
    const Comm *comm = local_comm(handle);
    if (comm && size)
        *size = comm->team->size;
    return LOCAL_RESULT(handle, local_check(comm, size));
}

EXPORTED int MPI_Comm_group(MPI_Comm handle, MPI_Group *group)
{
    const Comm *comm = local_comm(handle);
    return LOCAL_RESULT(handle, comm ? group_of_comm(comm, group) : MPI_ERR_COMM);
}

EXPORTED int MPI_Comm_compare(MPI_Comm first_handle, MPI_Comm second_handle, int *result)
{
    const Comm *first = local_comm(first_handle), *second = local_comm(second_handle);
    if (!first || !second || !result)
        return LOCAL_RESULT(first_handle, first && second ? MPI_ERR_ARG : MPI_ERR_COMM);
    *result = team_compare(first->team, second->team);
    if (*result == MPI_IDENT && first != second)
        *result = MPI_CONGRUENT;
    return MPI_SUCCESS;
}

EXPORTED int MPI_Comm_test_inter(MPI_Comm handle, int *is_inter)
{
    if (is_inter)
        *is_inter = false;
    return LOCAL_RESULT(handle, local_check(local_comm(handle), is_inter));
}

EXPORTED int MPI_Comm_get_parent(MPI_Comm *parent)
{
    if (parent)
        *parent = MPI_COMM_NULL;
    return CALL_RESULT(parent ? MPI_SUCCESS : MPI_ERR_ARG);
}

EXPORTED int MPI_Comm_set_info(MPI_Comm handle, MPI_Info info)
{
    (void)info;
    return LOCAL_RESULT(handle, local_check(local_comm(handle), true));
}

EXPORTED int MPI_Comm_get_info(MPI_Comm handle, MPI_Info *info)
{
    return LOCAL_RESULT(handle, local_comm(handle) ? hints_in_use(info) : MPI_ERR_COMM);
}

/* NULL for a bad handle. */
static Notes *notes_of(MPI_Comm handle)
{
    Comm *comm = local_comm(handle);
    return comm ? &comm_extras(comm)->notes : NULL;
}

EXPORTED int MPI_Comm_set_name(MPI_Comm handle, const char *name)
{
    Notes *notes = notes_of(handle);
    return LOCAL_RESULT(handle, notes ? notes_set_name(notes, name) : MPI_ERR_COMM);
}

EXPORTED int MPI_Comm_get_name(MPI_Comm handle, char *name, int *length)
{
    const Notes *notes = notes_of(handle);
    const char *default_name = handle == MPI_COMM_WORLD  ? "MPI_COMM_WORLD"
                               : handle == MPI_COMM_SELF ? "MPI_COMM_SELF"
                                                         : "";
    return LOCAL_RESULT(handle, notes ? notes_get_name(notes, default_name, name, length) : MPI_ERR_COMM);
}

/* NULL unless the key is predefined. */
static const int *predefined_attribute(int keyval)
{
    static const int largest_tag = INT_MAX, nobody = MPI_PROC_NULL, anybody = MPI_ANY_SOURCE, zero = 0,
                     one = 1;
    switch (keyval) {
    case MPI_TAG_UB:
        return &largest_tag;
    case MPI_HOST:
        return &nobody;
    case MPI_IO:
        return &anybody;
    case MPI_WTIME_IS_GLOBAL:
        return &one;
    case MPI_APPNUM:
        return &zero;
    case MPI_UNIVERSE_SIZE:
        return &world.n_ranks;
    case MPI_LASTUSEDCODE:
        return &local_library()->last_error_code;
    default:
        return NULL;
    }
}

EXPORTED int MPI_Comm_get_attr(MPI_Comm handle, int keyval, void *value, int *found)
{
    const Notes *notes = notes_of(handle);
    const int *predefined = predefined_attribute(keyval);
    if (!notes || !predefined || !value || !found)
        return LOCAL_RESULT(handle,
                            notes ? notes_get(notes, OBJECT_COMM, keyval, value, found) : MPI_ERR_COMM);
    *(const int **)value = predefined;
    *found = true;
    return MPI_SUCCESS;
}

EXPORTED int MPI_Comm_set_attr(MPI_Comm handle, int keyval, void *value)
{
    Notes *notes = notes_of(handle);
    return LOCAL_RESULT(handle, notes ? notes_set(notes, OBJECT_COMM, handle, keyval, value) : MPI_ERR_COMM);
}

EXPORTED int MPI_Comm_delete_attr(MPI_Comm handle, int keyval)
{
    Notes *notes = notes_of(handle);
    return LOCAL_RESULT(handle, notes ? notes_delete(notes, OBJECT_COMM, handle, keyval) : MPI_ERR_COMM);
}

/* MPI-1's names. */

EXPORTED int MPI_Attr_get(MPI_Comm handle, int keyval, void *value, int *found)
{
    return MPI_Comm_get_attr(handle, keyval, value, found);
}

EXPORTED int MPI_Attr_put(MPI_Comm handle, int keyval, void *value)
{
    return MPI_Comm_set_attr(handle, keyval, value);
}

EXPORTED int MPI_Attr_delete(MPI_Comm handle, int keyval)
{
    return MPI_Comm_delete_attr(handle, keyval);
}
