/* Every collective of MPI, blocking and not. */
#include "sim/mpi/core/call.h"
#include "sim/mpi/messages/interceptor.h"

static int run(Rank *rank, MPI_Comm comm, MPI_Request *handle, const CollectiveArguments *arguments)
{
    Request *request;
    int error = G_UNLIKELY(interceptor) ? interceptor->collective(rank, comm, *arguments, &request)
                                        : collective_request_new(comm_of(rank, comm), arguments, &request);
    return call_leave(rank, comm, error ? error : request_run(request, handle, NULL));
}

#define UNPACK(...) __VA_ARGS__

/* Defines both forms of a call from its parameters and the CollectiveArguments that they make. */
#define COLLECTIVE(blocking, immediate, parameters, ...)                               \
    EXPORTED int blocking(UNPACK parameters)                                           \
    {                                                                                  \
        return run(CALL_ENTER(), comm, NULL, &(CollectiveArguments){__VA_ARGS__});     \
    }                                                                                  \
    EXPORTED int immediate(UNPACK parameters, MPI_Request *request)                    \
    {                                                                                  \
        Rank *rank = CALL_ENTER();                                                     \
        return request ? run(rank, comm, request, &(CollectiveArguments){__VA_ARGS__}) \
                       : call_leave(rank, comm, MPI_ERR_REQUEST);                      \
    }

// clang-format off
COLLECTIVE(MPI_Barrier, MPI_Ibarrier, (MPI_Comm comm), COLL_BARRIER)

COLLECTIVE(MPI_Bcast, MPI_Ibcast,
           (void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm),
           COLL_BCAST, .output = {buffer, count, type}, .root = root)

COLLECTIVE(MPI_Reduce, MPI_Ireduce,
           (const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, int root, MPI_Comm comm),
           COLL_REDUCE, {in, count, type}, {out, count, type}, op, root)

COLLECTIVE(MPI_Allreduce, MPI_Iallreduce,
           (const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm),
           COLL_ALLREDUCE, {in, count, type}, {out, count, type}, op)

COLLECTIVE(MPI_Scan, MPI_Iscan,
           (const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm),
           COLL_SCAN, {in, count, type}, {out, count, type}, op)

COLLECTIVE(MPI_Exscan, MPI_Iexscan,
           (const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm),
           COLL_EXSCAN, {in, count, type}, {out, count, type}, op)

COLLECTIVE(MPI_Reduce_scatter, MPI_Ireduce_scatter,
           (const void *in, void *out, const int *counts, MPI_Datatype type, MPI_Op op, MPI_Comm comm),
           COLL_REDUCE_SCATTER, {in, 0, type}, {out, counts ? 0 : -1, type, counts}, op)

COLLECTIVE(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block,
           (const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm),
           COLL_REDUCE_SCATTER, {in, 0, type}, {out, count, type}, op)

COLLECTIVE(MPI_Gather, MPI_Igather,
           (const void *in, int in_count, MPI_Datatype in_type, void *out, int out_count, MPI_Datatype out_type,
            int root, MPI_Comm comm),
           COLL_GATHER, {in, in_count, in_type}, {out, out_count, out_type}, .root = root)

COLLECTIVE(MPI_Gatherv, MPI_Igatherv,
           (const void *in, int in_count, MPI_Datatype in_type, void *out, const int *counts, const int *places,
            MPI_Datatype out_type, int root, MPI_Comm comm),
           COLL_GATHERV, {in, in_count, in_type}, {out, 0, out_type, counts, places}, .root = root)

COLLECTIVE(MPI_Scatter, MPI_Iscatter,
           (const void *in, int in_count, MPI_Datatype in_type, void *out, int out_count, MPI_Datatype out_type,
            int root, MPI_Comm comm),
           COLL_SCATTER, {in, in_count, in_type}, {out, out_count, out_type}, .root = root)

COLLECTIVE(MPI_Scatterv, MPI_Iscatterv,
           (const void *in, const int *counts, const int *places, MPI_Datatype in_type, void *out, int out_count,
            MPI_Datatype out_type, int root, MPI_Comm comm),
           COLL_SCATTERV, {in, 0, in_type, counts, places}, {out, out_count, out_type}, .root = root)

COLLECTIVE(MPI_Allgather, MPI_Iallgather,
           (const void *in, int in_count, MPI_Datatype in_type, void *out, int out_count, MPI_Datatype out_type,
            MPI_Comm comm),
           COLL_ALLGATHER, {in, in_count, in_type}, {out, out_count, out_type})

COLLECTIVE(MPI_Allgatherv, MPI_Iallgatherv,
           (const void *in, int in_count, MPI_Datatype in_type, void *out, const int *counts, const int *places,
            MPI_Datatype out_type, MPI_Comm comm),
           COLL_ALLGATHERV, {in, in_count, in_type}, {out, 0, out_type, counts, places})

COLLECTIVE(MPI_Alltoall, MPI_Ialltoall,
           (const void *in, int in_count, MPI_Datatype in_type, void *out, int out_count, MPI_Datatype out_type,
            MPI_Comm comm),
           COLL_ALLTOALL, {in, in_count, in_type}, {out, out_count, out_type})

COLLECTIVE(MPI_Alltoallv, MPI_Ialltoallv,
           (const void *in, const int *in_counts, const int *in_places, MPI_Datatype in_type, void *out,
            const int *out_counts, const int *out_places, MPI_Datatype out_type, MPI_Comm comm),
           COLL_ALLTOALLV, {in, 0, in_type, in_counts, in_places}, {out, 0, out_type, out_counts, out_places})

COLLECTIVE(MPI_Alltoallw, MPI_Ialltoallw,
           (const void *in, const int *in_counts, const int *in_places, const MPI_Datatype *in_types, void *out,
            const int *out_counts, const int *out_places, const MPI_Datatype *out_types, MPI_Comm comm),
           COLL_ALLTOALLV, {in, 0, NULL, in_counts, in_places, in_types},
           {out, 0, NULL, out_counts, out_places, out_types})
// clang-format on
