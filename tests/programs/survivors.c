/* Repeats a collective until a failure interrupts it, then revokes, agrees, shrinks and goes on. The last
 * line of each survivor tells what it ended with. Usage: survivors CALL COUNT ROUNDS */
#include <mpi.h>

#include <mpi-ext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RANKS = 64 };

typedef struct {
    const char *name;
    MPI_Comm comm;
    int count, root;
    int *in, *out;
} Call;

static int exchange(const Call *c, int rank, int size)
{
    MPI_Request requests[2];
    MPI_Irecv(c->out, c->count, MPI_INT, MPI_ANY_SOURCE, 0, c->comm, &requests[0]);
    MPI_Isend(c->in, c->count, MPI_INT, (rank + 1) % size, 0, c->comm, &requests[1]);
    int error = MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    if (error) {
        MPIX_Comm_revoke(c->comm);
        MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
        MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
    }
    return error;
}

static int poll_allreduce(const Call *c)
{
    MPI_Request request;
    int error = MPI_Iallreduce(c->in, c->out, c->count, MPI_INT, MPI_SUM, c->comm, &request);
    for (int done = 0; !done && !error;)
        error = MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    return error; /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker): it knows no MPI_Test. */
}

static int split(const Call *c, int rank)
{
    MPI_Comm half;
    int error = MPI_Comm_split(c->comm, rank % 2, rank, &half);
    return error ? error : MPI_Comm_free(&half);
}

static int make_call(const Call *c)
{
    int rank, size, counts[MOST_RANKS], offsets[MOST_RANKS];
    MPI_Comm_rank(c->comm, &rank);
    MPI_Comm_size(c->comm, &size);
    for (int i = 0; i < size; i++) {
        counts[i] = c->count;
        offsets[i] = i * c->count;
    }
#define IF_CALL(wanted, call)         \
    if (strcmp(c->name, wanted) == 0) \
    return call
    IF_CALL("barrier", MPI_Barrier(c->comm));
    IF_CALL("bcast", MPI_Bcast(c->out, c->count, MPI_INT, c->root % size, c->comm));
    IF_CALL("reduce", MPI_Reduce(c->in, c->out, c->count, MPI_INT, MPI_SUM, c->root % size, c->comm));
    IF_CALL("allreduce", MPI_Allreduce(c->in, c->out, c->count, MPI_INT, MPI_SUM, c->comm));
    IF_CALL("reduce_scatter", MPI_Reduce_scatter(c->in, c->out, counts, MPI_INT, MPI_SUM, c->comm));
    IF_CALL("scan", MPI_Scan(c->in, c->out, c->count, MPI_INT, MPI_SUM, c->comm));
    IF_CALL("exscan", MPI_Exscan(c->in, c->out, c->count, MPI_INT, MPI_SUM, c->comm));
    IF_CALL("gather",
            MPI_Gather(c->in, c->count, MPI_INT, c->out, c->count, MPI_INT, c->root % size, c->comm));
    IF_CALL("gatherv",
            MPI_Gatherv(c->in, c->count, MPI_INT, c->out, counts, offsets, MPI_INT, c->root % size, c->comm));
    IF_CALL("scatter",
            MPI_Scatter(c->in, c->count, MPI_INT, c->out, c->count, MPI_INT, c->root % size, c->comm));
    IF_CALL("scatterv", MPI_Scatterv(c->in, counts, offsets, MPI_INT, c->out, c->count, MPI_INT,
                                     c->root % size, c->comm));
    IF_CALL("allgather", MPI_Allgather(c->in, c->count, MPI_INT, c->out, c->count, MPI_INT, c->comm));
    IF_CALL("allgatherv",
            MPI_Allgatherv(c->in, c->count, MPI_INT, c->out, counts, offsets, MPI_INT, c->comm));
    IF_CALL("alltoall", MPI_Alltoall(c->in, c->count, MPI_INT, c->out, c->count, MPI_INT, c->comm));
    IF_CALL("alltoallv",
            MPI_Alltoallv(c->in, counts, offsets, MPI_INT, c->out, counts, offsets, MPI_INT, c->comm));
    IF_CALL("iallreduce", poll_allreduce(c));
    IF_CALL("split", split(c, rank));
    IF_CALL("exchange", exchange(c, rank, size));
    return MPI_SUCCESS;
}

static void shrink(MPI_Comm *comm)
{
    MPI_Comm old = *comm;
    MPIX_Comm_shrink(old, comm);
    MPI_Comm_free(&old);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    Call call = {argv[1], .count = (int)strtol(argv[2], NULL, 10)};
    call.in = calloc((size_t)call.count * MOST_RANKS, sizeof(int));
    call.out = calloc((size_t)call.count * MOST_RANKS, sizeof(int));
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPIX_Comm_shrink(MPI_COMM_WORLD, &call.comm);
    int world_rank, size, n_repairs = 0, absent = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    while (call.root < strtol(argv[3], NULL, 10)) {
        int error = make_call(&call);
        if (error)
            MPIX_Comm_revoke(call.comm);
        /* Bit 0 is success; each member clears a bit of its own. */
        absent = ~(2 << world_rank) & (error ? ~1 : ~0);
        if (MPIX_Comm_agree(call.comm, &absent) == MPI_SUCCESS && (absent & 1)) {
            call.root++;
        } else {
            shrink(&call.comm);
            n_repairs++;
        }
        if (strcmp(call.name, "shrink") == 0)
            shrink(&call.comm);
    }
    MPI_Comm_size(call.comm, &size);
    printf("size=%d members=%d repairs=%d\n", size, ~absent >> 1, n_repairs);
    free(call.in);
    free(call.out);
    MPI_Finalize();
    return 0;
}
