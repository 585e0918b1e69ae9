/* The calls that faults can strike. The blocking and the non-blocking form of each share a description. */
#include "sim/live/rank/call.h"

/* Makes `library_call` unless a fault says otherwise. It sees the arguments as the faults have left them. */
#define PASS(description, library_call) \
    Call call = description;            \
    return call_end(&call, call_begin(&call) ? (library_call) : call.result)

/* Defines MPI_NAME and its non-blocking twin. `description` sees the parameters and `request`. */
#define SPREAD(...) __VA_ARGS__
#define BOTH_FORMS(name, twin, parameters, arguments, description) \
    int MPI_##name parameters                                      \
    {                                                              \
        MPI_Request *request = NULL;                               \
        PASS(description, PMPI_##name arguments);                  \
    }                                                              \
    int MPI_##twin(SPREAD parameters, MPI_Request *request)        \
    {                                                              \
        PASS(description, PMPI_##twin(SPREAD arguments, request)); \
    }

/* These describe a call from the names that the parameters have below. */
#define CALL_OF(call_kind, in, out, ...) \
    ((Call){call_kind, in, out, .comm = &comm, .request = request, __VA_ARGS__})
#define DATA(address, n, of_type) ((Data){address, n, of_type})
#define SENT .address = &from, .count = &count, .type = &type
#define SENDING CALL_OF(CALL_SEND, DATA(from, count, type), NO_DATA, SENT, .peer = &peer, .tag = &tag)
#define RECEIVING                                                                                      \
    CALL_OF(CALL_RECV, NO_DATA, DATA(to, count, type), .address = (const void **)&to, .count = &count, \
            .type = &type, .peer = &peer, .tag = &tag)
#define OPERAND(n) DATA(from == MPI_IN_PLACE ? to : from, n, type)
#define REDUCING(call_kind, out, ...) CALL_OF(call_kind, OPERAND(count), out, SENT, .op = &op, __VA_ARGS__)
#define GIVEN(n) (from == MPI_IN_PLACE ? NO_DATA : DATA(from, n, type))

static int rank_in(MPI_Comm comm)
{
    int rank = 0;
    PMPI_Comm_rank(comm, &rank);
    return rank;
}

static MPI_Count size_of(MPI_Comm comm)
{
    int size = 0;
    PMPI_Comm_size(comm, &size);
    return size;
}

static Data only_if(bool condition, Data data)
{
    return condition ? data : NO_DATA;
}

static MPI_Count total_of(const int *counts, MPI_Comm comm)
{
    MPI_Count total = 0;
    for (MPI_Count i = size_of(comm); i > 0; i--)
        total += counts[i - 1];
    return total;
}

/* clang-format off */
#define SEND_PARAMETERS (const void *from, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm)
#define SEND_ARGUMENTS (from, count, type, peer, tag, comm)
BOTH_FORMS(Send, Isend, SEND_PARAMETERS, SEND_ARGUMENTS, SENDING)
BOTH_FORMS(Ssend, Issend, SEND_PARAMETERS, SEND_ARGUMENTS, SENDING)
BOTH_FORMS(Bsend, Ibsend, SEND_PARAMETERS, SEND_ARGUMENTS, SENDING)
BOTH_FORMS(Rsend, Irsend, SEND_PARAMETERS, SEND_ARGUMENTS, SENDING)

BOTH_FORMS(Barrier, Ibarrier, (MPI_Comm comm), (comm), CALL_OF(CALL_BARRIER, NO_DATA, NO_DATA, .root = NULL))
BOTH_FORMS(Bcast, Ibcast, (void *to, int count, MPI_Datatype type, int root, MPI_Comm comm),
           (to, count, type, root, comm),
           CALL_OF(CALL_BCAST, only_if(rank_in(comm) == root, DATA(to, count, type)),
                   only_if(rank_in(comm) != root, DATA(to, count, type)),
                   .address = (const void **)&to, .count = &count, .type = &type, .root = &root))

#define REDUCE_PARAMETERS (const void *from, void *to, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm)
#define REDUCE_ARGUMENTS (from, to, count, type, op, comm)
BOTH_FORMS(Allreduce, Iallreduce, REDUCE_PARAMETERS, REDUCE_ARGUMENTS,
           REDUCING(CALL_ALLREDUCE, DATA(to, count, type), .root = NULL))
BOTH_FORMS(Scan, Iscan, REDUCE_PARAMETERS, REDUCE_ARGUMENTS, REDUCING(CALL_SCAN, DATA(to, count, type), .root = NULL))
BOTH_FORMS(Exscan, Iexscan, REDUCE_PARAMETERS, REDUCE_ARGUMENTS,
           REDUCING(CALL_EXSCAN, only_if(rank_in(comm) > 0, DATA(to, count, type)), .root = NULL))
BOTH_FORMS(Reduce, Ireduce,
           (const void *from, void *to, int count, MPI_Datatype type, MPI_Op op, int root, MPI_Comm comm),
           (from, to, count, type, op, root, comm),
           REDUCING(CALL_REDUCE, only_if(rank_in(comm) == root, DATA(to, count, type)), .root = &root))
BOTH_FORMS(Reduce_scatter_block, Ireduce_scatter_block, REDUCE_PARAMETERS, REDUCE_ARGUMENTS,
           CALL_OF(CALL_REDUCE_SCATTER, OPERAND(count * size_of(comm)), DATA(to, count, type), SENT, .op = &op))
BOTH_FORMS(Reduce_scatter, Ireduce_scatter,
           (const void *from, void *to, const int counts[], MPI_Datatype type, MPI_Op op, MPI_Comm comm),
           (from, to, counts, type, op, comm),
           CALL_OF(CALL_REDUCE_SCATTER, OPERAND(total_of(counts, comm)), DATA(to, counts[rank_in(comm)], type),
                   .address = &from, .type = &type, .op = &op))

#define BLOCKS const void *from, int count, MPI_Datatype type, void *to, int to_count, MPI_Datatype to_type
#define BLOCK_ARGUMENTS from, count, type, to, to_count, to_type
#define ALL_BLOCKS DATA(to, to_count * size_of(comm), to_type)
BOTH_FORMS(Allgather, Iallgather, (BLOCKS, MPI_Comm comm), (BLOCK_ARGUMENTS, comm),
           CALL_OF(CALL_ALLGATHER, GIVEN(count), ALL_BLOCKS, SENT))
BOTH_FORMS(Alltoall, Ialltoall, (BLOCKS, MPI_Comm comm), (BLOCK_ARGUMENTS, comm),
           CALL_OF(CALL_ALLTOALL, GIVEN(count * size_of(comm)), ALL_BLOCKS, SENT))
BOTH_FORMS(Gather, Igather, (BLOCKS, int root, MPI_Comm comm), (BLOCK_ARGUMENTS, root, comm),
           CALL_OF(CALL_GATHER, GIVEN(count), only_if(rank_in(comm) == root, ALL_BLOCKS), SENT, .root = &root))
BOTH_FORMS(Scatter, Iscatter, (BLOCKS, int root, MPI_Comm comm), (BLOCK_ARGUMENTS, root, comm),
           CALL_OF(CALL_SCATTER, only_if(rank_in(comm) == root, GIVEN(count * size_of(comm))),
                   only_if(to != MPI_IN_PLACE, DATA(to, to_count, to_type)), SENT, .root = &root))

#define PIECES_FROM const void *from, const int counts[], const int offsets[]
#define PIECES_TO void *to, const int to_counts[], const int to_offsets[]
BOTH_FORMS(Allgatherv, Iallgatherv,
           (const void *from, int count, MPI_Datatype type, PIECES_TO, MPI_Datatype to_type, MPI_Comm comm),
           (from, count, type, to, to_counts, to_offsets, to_type, comm),
           CALL_OF(CALL_ALLGATHER, GIVEN(count), NO_DATA, SENT))
BOTH_FORMS(Gatherv, Igatherv,
           (const void *from, int count, MPI_Datatype type, PIECES_TO, MPI_Datatype to_type, int root, MPI_Comm comm),
           (from, count, type, to, to_counts, to_offsets, to_type, root, comm),
           CALL_OF(CALL_GATHER, GIVEN(count), NO_DATA, SENT, .root = &root))
BOTH_FORMS(Scatterv, Iscatterv,
           (PIECES_FROM, MPI_Datatype type, void *to, int to_count, MPI_Datatype to_type, int root, MPI_Comm comm),
           (from, counts, offsets, type, to, to_count, to_type, root, comm),
           CALL_OF(CALL_SCATTER, NO_DATA, only_if(to != MPI_IN_PLACE, DATA(to, to_count, to_type)),
                   .address = &from, .type = &type, .root = &root))
BOTH_FORMS(Alltoallv, Ialltoallv, (PIECES_FROM, MPI_Datatype type, PIECES_TO, MPI_Datatype to_type, MPI_Comm comm),
           (from, counts, offsets, type, to, to_counts, to_offsets, to_type, comm),
           CALL_OF(CALL_ALLTOALL, NO_DATA, NO_DATA, .address = &from, .type = &type))
BOTH_FORMS(Alltoallw, Ialltoallw,
           (PIECES_FROM, const MPI_Datatype types[], PIECES_TO, const MPI_Datatype to_types[], MPI_Comm comm),
           (from, counts, offsets, types, to, to_counts, to_offsets, to_types, comm),
           CALL_OF(CALL_ALLTOALL, NO_DATA, NO_DATA, .address = &from))
/* clang-format on */

int MPI_Recv(void *to, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm, MPI_Status *status)
{
    MPI_Request *request = NULL;
    PASS(RECEIVING, PMPI_Recv(to, count, type, peer, tag, comm, status));
}

int MPI_Irecv(void *to, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm, MPI_Request *request)
{
    PASS(RECEIVING, PMPI_Irecv(to, count, type, peer, tag, comm, request));
}

/* To the faults it is a send and a receive. */
int MPI_Sendrecv(const void *from, int count, MPI_Datatype type, int peer, int tag, void *to, int to_count,
                 MPI_Datatype to_type, int source, int source_tag, MPI_Comm comm, MPI_Status *status)
{
    MPI_Request request = MPI_REQUEST_NULL;
    int result = MPI_Isend(from, count, type, peer, tag, comm, &request);
    if (result == MPI_SUCCESS)
        result = MPI_Recv(to, to_count, to_type, source, source_tag, comm, status);
    int sent = MPI_Wait(&request, MPI_STATUS_IGNORE);
    return result == MPI_SUCCESS ? sent : result;
}
