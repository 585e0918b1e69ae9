/* Collectives as requests. */
#pragma once

#include "sim/mpi/messages/meeting.h"
#include "sim/mpi/messages/operand.h"
#include "sim/mpi/messages/request.h"

/* `count` is that of one rank's block. Bcast has an output alone. Reduce-scatter has its counts, if they
 * vary, in the output. */
typedef struct {
    Operation operation;
    OperandArguments input, output;
    MPI_Op op;
    int root;
} CollectiveArguments;

/* Checks the arguments and makes a request that has not started. `comm` may be NULL, which is an error. */
int collective_request_new(Comm *comm, const CollectiveArguments *arguments, Request **out);

/* A request that takes as long as telling every member `size_bytes`, and moves nothing: the members find what
 * the others have to say in the meeting, which lasts until the request is freed. */
Request *collective_gathering_new(Comm *comm, size_t size_bytes, Meeting **meeting);

/* Blocks until every member has come. */
int collective_barrier(Comm *comm);
