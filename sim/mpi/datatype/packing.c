/* Packing for the program, and the counts of items and elements in a message. */
#include "sim/mpi/core/call.h"
#include "sim/mpi/datatype/datatype.h"
#include "sim/mpi/datatype/status.h"

#include <limits.h>

static int check_room(const Datatype *type, int count, int size, const int *position, MPI_Comm comm)
{
    if (comm == MPI_COMM_NULL)
        return MPI_ERR_COMM;
    if (!type || !type->committed)
        return MPI_ERR_TYPE;
    if (count < 0)
        return MPI_ERR_COUNT;
    if (size < 0 || !position || *position < 0)
        return MPI_ERR_ARG;
    return *position + count * type->size_bytes > (size_t)size ? MPI_ERR_TRUNCATE : MPI_SUCCESS;
}

EXPORTED int MPI_Pack(const void *buffer, int count, MPI_Datatype handle, void *packed, int size,
                      int *position, MPI_Comm comm)
{
    const Datatype *type = datatype_of(handle);
    int error = check_room(type, count, size, position, comm);
    if (error != MPI_SUCCESS)
        return CALL_RESULT(error);
    datatype_pack(type, buffer, count, (char *)packed + *position);
    *position += (int)(count * type->size_bytes);
    return MPI_SUCCESS;
}

EXPORTED int MPI_Unpack(const void *packed, int size, int *position, void *buffer, int count,
                        MPI_Datatype handle, MPI_Comm comm)
{
    const Datatype *type = datatype_of(handle);
    int error = check_room(type, count, size, position, comm);
    if (error != MPI_SUCCESS)
        return CALL_RESULT(error);
    datatype_unpack(type, (const char *)packed + *position, count * type->size_bytes, buffer);
    *position += (int)(count * type->size_bytes);
    return MPI_SUCCESS;
}

static int to_int(size_t count)
{
    return count > INT_MAX ? MPI_UNDEFINED : (int)count;
}

EXPORTED int MPI_Pack_size(int count, MPI_Datatype handle, MPI_Comm comm, int *size)
{
    const Datatype *type = datatype_of(handle);
    if (comm == MPI_COMM_NULL)
        return CALL_RESULT(MPI_ERR_COMM);
    if (!type || count < 0 || !size)
        return CALL_RESULT(type ? MPI_ERR_ARG : MPI_ERR_TYPE);
    *size = to_int(count * type->size_bytes);
    return MPI_SUCCESS;
}

EXPORTED int MPI_Get_count(const MPI_Status *status, MPI_Datatype handle, int *count)
{
    const Datatype *type = datatype_of(handle);
    if (!type || !status || !count)
        return CALL_RESULT(type ? MPI_ERR_ARG : MPI_ERR_TYPE);
    size_t size_bytes = status_bytes(status);
    if (type->size_bytes == 0)
        *count = 0;
    else
        *count = size_bytes % type->size_bytes ? MPI_UNDEFINED : to_int(size_bytes / type->size_bytes);
    return MPI_SUCCESS;
}

EXPORTED int MPI_Get_elements_x(const MPI_Status *status, MPI_Datatype handle, MPI_Count *count)
{
    const Datatype *type = datatype_of(handle);
    if (!type || !status || !count)
        return CALL_RESULT(type ? MPI_ERR_ARG : MPI_ERR_TYPE);
    size_t n_elements;
    bool is_whole = datatype_count_elements(type, status_bytes(status), &n_elements);
    *count = is_whole || type->size_bytes == 0 ? (MPI_Count)n_elements : MPI_UNDEFINED;
    return MPI_SUCCESS;
}

EXPORTED int MPI_Get_elements(const MPI_Status *status, MPI_Datatype handle, int *count)
{
    MPI_Count wide = 0;
    int error = MPI_Get_elements_x(status, handle, count ? &wide : NULL);
    if (error == MPI_SUCCESS)
        *count = to_int((size_t)wide);
    return error;
}

EXPORTED int MPI_Status_set_elements_x(MPI_Status *status, MPI_Datatype handle, MPI_Count count)
{
    const Datatype *type = datatype_of(handle);
    if (!type || !status || count < 0)
        return CALL_RESULT(type ? MPI_ERR_ARG : MPI_ERR_TYPE);
    size_t size_bytes = 0;
    if (type->size_bytes > 0)
        datatype_element(type, (size_t)count, &size_bytes);
    status_set_bytes(status, size_bytes);
    return MPI_SUCCESS;
}

EXPORTED int MPI_Status_set_elements(MPI_Status *status, MPI_Datatype handle, int count)
{
    return MPI_Status_set_elements_x(status, handle, count);
}
