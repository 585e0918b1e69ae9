/* patterns allreduce|alltoall|ping-pong|halo|incast BYTES CALLS [untouched]
 * Repeats one pattern. Before each call every rank computes for up to 20 us, so that arrivals are jittered.
 */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

enum { JITTER_NS = 20000, N_NEIGHBOURS = 4 };

typedef struct {
    int rank, size, count;
    float *in, *out;
} Job;

static void allreduce(const Job *job)
{
    MPI_Allreduce(job->in, job->out, job->count, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
}

static void alltoall(const Job *job)
{
    MPI_Alltoall(job->in, job->count, MPI_FLOAT, job->out, job->count, MPI_FLOAT, MPI_COMM_WORLD);
}

static void ping_pong(const Job *job)
{
    int peer = (job->rank + job->size / 2) % job->size;
    for (int turn = 0; turn < 2; turn++) {
        if (turn == (job->rank < peer))
            MPI_Recv(job->out, job->count, MPI_FLOAT, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        else
            MPI_Send(job->in, job->count, MPI_FLOAT, peer, 0, MPI_COMM_WORLD);
    }
}

static void halo(const Job *job)
{
    int width = 1;
    while (width * width < job->size)
        width++;
    const int shifts[N_NEIGHBOURS] = {1, job->size - 1, width, job->size - width};
    MPI_Request requests[2 * N_NEIGHBOURS];
    for (int i = 0; i < N_NEIGHBOURS; i++) {
        MPI_Irecv(job->out + i * job->count, job->count, MPI_FLOAT, (job->rank + shifts[i ^ 1]) % job->size,
                  i, MPI_COMM_WORLD, &requests[i]);
        MPI_Isend(job->in, job->count, MPI_FLOAT, (job->rank + shifts[i]) % job->size, i, MPI_COMM_WORLD,
                  &requests[N_NEIGHBOURS + i]);
    }
    MPI_Waitall(2 * N_NEIGHBOURS, requests, MPI_STATUSES_IGNORE);
}

static void incast(const Job *job)
{
    if (job->rank > 0) {
        MPI_Send(job->in, job->count, MPI_FLOAT, 0, 0, MPI_COMM_WORLD);
        return;
    }
    MPI_Request *requests = calloc(job->size, sizeof *requests);
    for (int peer = 1; peer < job->size; peer++)
        MPI_Irecv(job->out + (size_t)peer * job->count, job->count, MPI_FLOAT, peer, 0, MPI_COMM_WORLD,
                  &requests[peer]);
    MPI_Waitall(job->size - 1, requests + 1, MPI_STATUSES_IGNORE);
    free(requests);
}

static void compute_briefly(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    struct timespec pause = {0, (long)((*state >> 33) % JITTER_NS)};
    nanosleep(&pause, NULL);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    Job job = {.count = (int)(strtol(argv[2], NULL, 10) / (long)sizeof(float))};
    MPI_Comm_rank(MPI_COMM_WORLD, &job.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &job.size);
    void (*pattern)(const Job *) = strcmp(argv[1], "allreduce") == 0  ? allreduce
                                   : strcmp(argv[1], "alltoall") == 0 ? alltoall
                                   : strcmp(argv[1], "halo") == 0     ? halo
                                   : strcmp(argv[1], "incast") == 0   ? incast
                                                                      : ping_pong;
    size_t length = (size_t)job.count * (pattern == alltoall || pattern == incast ? job.size
                                         : pattern == halo                        ? N_NEIGHBOURS
                                                                                  : 1);
    size_t touched = argc > 4 ? 0 : length;
    job.in = mmap(NULL, 2 * length * sizeof(float), touched ? PROT_READ | PROT_WRITE : PROT_NONE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    job.out = job.in + length;
    for (size_t i = 0; i < touched; i++)
        job.in[i] = 1;

    uint64_t state = (uint64_t)job.rank * 0x9e3779b97f4a7c15U;
    for (long call = strtol(argv[3], NULL, 10); call > 0; call--) {
        compute_briefly(&state);
        pattern(&job);
    }
    int receives = pattern != incast || job.rank == 0;
    int wrong = touched && receives && job.out[touched - 1] != (pattern == allreduce ? (float)job.size : 1);
    MPI_Finalize();
    return wrong;
}
