/* The one-sided calls that move data. */
#include "sim/mpi/rma/access.h"

static int issue(Rank *rank, MPI_Win handle, MPI_Request *request, AccessArguments arguments)
{
    Window *window = window_of(handle);
    return window_leave(rank, window, window ? access_start(window, &arguments, request) : MPI_ERR_WIN);
}

#define TARGET_PARAMETERS int target, MPI_Aint displacement, int target_count, MPI_Datatype target_type
#define TO_TARGET(kind, ...) \
    ((AccessArguments){kind, target, displacement, target_count, target_type, __VA_ARGS__})

#define WITH_REQUEST_AND_NOT(name, request_name, arguments, ...)                 \
    EXPORTED int name(__VA_ARGS__, MPI_Win window)                               \
    {                                                                            \
        return issue(CALL_ENTER(), window, NULL, arguments);                     \
    }                                                                            \
    EXPORTED int request_name(__VA_ARGS__, MPI_Win window, MPI_Request *request) \
    {                                                                            \
        return issue(CALL_ENTER(), window, request, arguments);                  \
    }

WITH_REQUEST_AND_NOT(MPI_Put, MPI_Rput, TO_TARGET(ACCESS_PUT, .origin = {origin, count, type}),
                     const void *origin, int count, MPI_Datatype type, TARGET_PARAMETERS)

WITH_REQUEST_AND_NOT(MPI_Get, MPI_Rget, TO_TARGET(ACCESS_GET, .result = {result, count, type}), void *result,
                     int count, MPI_Datatype type, TARGET_PARAMETERS)

WITH_REQUEST_AND_NOT(MPI_Accumulate, MPI_Raccumulate,
                     TO_TARGET(ACCESS_UPDATE, .origin = {origin, count, type}, .op = op), const void *origin,
                     int count, MPI_Datatype type, TARGET_PARAMETERS, MPI_Op op)

WITH_REQUEST_AND_NOT(MPI_Get_accumulate, MPI_Rget_accumulate,
                     TO_TARGET(ACCESS_FETCH_AND_UPDATE, {origin, count, type},
                               {result, result_count, result_type}, op),
                     const void *origin, int count, MPI_Datatype type, void *result, int result_count,
                     MPI_Datatype result_type, TARGET_PARAMETERS, MPI_Op op)

EXPORTED int MPI_Fetch_and_op(const void *origin, void *result, MPI_Datatype type, int target,
                              MPI_Aint displacement, MPI_Op op, MPI_Win window)
{
    return issue(CALL_ENTER(), window, NULL,
                 (AccessArguments){ACCESS_FETCH_AND_UPDATE,
                                   target,
                                   displacement,
                                   1,
                                   type,
                                   {origin, 1, type},
                                   {result, 1, type},
                                   op});
}

EXPORTED int MPI_Compare_and_swap(const void *origin, const void *compared, void *result, MPI_Datatype type,
                                  int target, MPI_Aint displacement, MPI_Win window)
{
    return issue(CALL_ENTER(), window, NULL,
                 (AccessArguments){ACCESS_COMPARE_AND_SWAP,
                                   target,
                                   displacement,
                                   1,
                                   type,
                                   {origin, 1, type},
                                   {result, 1, type},
                                   MPI_REPLACE,
                                   compared});
}
