#include "ballast.h"

#include <math.h>
#include <sys/mman.h>

enum { PROBE_BYTES = 16 << 20, LEAST_PIECE_BYTES = 1 << 20, TAG_PROBE = 901 };

const Option ballast_options[] = {
    {"memory-limit", OPTION_BYTES, offsetof(Ballast, memory_limit_bytes), "2GiB",
     "Most buffer memory of all ranks together, if MPI really carries their payloads"},
    {0},
};

/* Rank 1 sends a large message, and rank 0 looks whether its last byte came. */
static bool payloads_are_carried(const Job *job, const Ballast *ballast)
{
    int count = (int)fmin((double)ballast->piece_bytes, PROBE_BYTES);
    if (job->rank == 1) {
        ballast->out[count - 1] = 1;
        MPI_Send(ballast->out, count, MPI_BYTE, 0, TAG_PROBE, job->comm);
        ballast->out[count - 1] = 0;
    } else if (job->rank == 0) {
        MPI_Recv(ballast->in, count, MPI_BYTE, 1, TAG_PROBE, job->comm, MPI_STATUS_IGNORE);
    }
    return job_root_succeeded(job, job->rank == 0 && ballast->in[count - 1] == 1);
}

bool ballast_map(const Job *job, Ballast *ballast, double largest_bytes)
{
    double n_least_pieces = ceil(fmin(fmax(largest_bytes, 1), BALLAST_MAX_PIECE_BYTES) / LEAST_PIECE_BYTES);
    ballast->piece_bytes = (size_t)n_least_pieces * LEAST_PIECE_BYTES;
    void *memory = mmap(NULL, 2 * ballast->piece_bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    int mapped = memory != MAP_FAILED;
    if (mapped) {
        ballast->out = memory;
        ballast->in = ballast->out + ballast->piece_bytes;
    }
    MPI_Allreduce(MPI_IN_PLACE, &mapped, 1, MPI_INT, MPI_MIN, job->comm);
    double total_bytes = 2.0 * (double)ballast->piece_bytes * job->size;
    if (!mapped)
        return job_refuse(job,
                          "cannot map %.1f GiB of untouched buffers; lift `ulimit -v`, or use fewer ranks",
                          total_bytes / 0x1p30);
    if (job->size > 1 && total_bytes > ballast->memory_limit_bytes && payloads_are_carried(job, ballast))
        return job_refuse(job,
                          "with real payloads the buffers would fill %.1f GiB; under Faultline add --set "
                          "payload=timing-only, and on a real cluster raise --memory-limit",
                          total_bytes / 0x1p30);
    return true;
}

void ballast_unmap(Ballast *ballast)
{
    if (ballast->out)
        munmap(ballast->out, 2 * ballast->piece_bytes);
}

static int run_piece(const Ballast *ballast, BallastOperation operation, int count, int n_ranks,
                     MPI_Comm comm)
{
    int block = max_int(1, count / n_ranks);
    switch (operation) {
    case BALLAST_ALLREDUCE:
        return MPI_Allreduce(MPI_IN_PLACE, ballast->in, count, MPI_FLOAT, MPI_SUM, comm);
    case BALLAST_REDUCE_SCATTER:
        return MPI_Reduce_scatter_block(ballast->out, ballast->in, block, MPI_FLOAT, MPI_SUM, comm);
    case BALLAST_ALLGATHER:
        return MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, ballast->in, block, MPI_FLOAT, comm);
    default:
        return MPI_Alltoall(ballast->out, block, MPI_FLOAT, ballast->in, block, MPI_FLOAT, comm);
    }
}

int ballast_collective(const Ballast *ballast, BallastOperation operation, double bytes, MPI_Comm comm)
{
    int n_ranks, error = MPI_SUCCESS;
    MPI_Comm_size(comm, &n_ranks);
    int n_pieces = n_ranks > 1 ? (int)ceil(bytes / (double)ballast->piece_bytes) : 0;
    for (int piece = 0; piece < n_pieces && error == MPI_SUCCESS; piece++)
        error = run_piece(ballast, operation, (int)ceil(bytes / n_pieces / sizeof(float)), n_ranks, comm);
    return error;
}
