/* collective_mix SEED rings|any: a random sequence of collectives on the world and on groups, with jittered
 * arrivals and, for some seeds, other traffic. Each rank prints when it ended and a digest of what it
 * received.
 */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { LONGEST = 1 << 13, PHASES = 3 };
enum {
    ALLGATHER,
    REDUCE_SCATTER,
    ALLREDUCE,
    SUM_IN_PLACE,
    N_RINGS,
    BARRIER = N_RINGS,
    ALLTOALL,
    N_OPERATIONS
};

static uint32_t draw(uint64_t *state, uint32_t bound)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33) % bound;
}

typedef struct {
    int rank, size, only_rings;
    uint64_t shared, own;
    unsigned digest;
    unsigned *in, *out;
} Mix;

/* Sums of floats depend on their order, which a shortcut must keep. */
static void sum_in_place(Mix *mix, MPI_Comm comm, int count)
{
    float *values = (float *)mix->in;
    for (int i = 0; i < count; i++)
        values[i] = 1 / (float)(1 + (mix->digest + mix->rank + i) % 1000);
    MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_FLOAT, MPI_SUM, comm);
    memcpy(mix->out, values, count * sizeof *values);
}

static void run_call(Mix *mix, MPI_Comm comm, uint32_t operation, int block)
{
    int size;
    MPI_Comm_size(comm, &size);
    int count = mix->only_rings || block > 64 ? block * size - 1 : block;
    for (int i = 0; i < block * size; i += 61)
        mix->in[i] = mix->digest + mix->rank + i;
    if (operation == ALLGATHER)
        MPI_Allgather(mix->in, block, MPI_UNSIGNED, mix->out, block, MPI_UNSIGNED, comm);
    else if (operation == REDUCE_SCATTER)
        MPI_Reduce_scatter_block(mix->in, mix->out, block, MPI_UNSIGNED, MPI_SUM, comm);
    else if (operation == ALLREDUCE)
        MPI_Allreduce(mix->in, mix->out, count, MPI_UNSIGNED, MPI_SUM, comm);
    else if (operation == SUM_IN_PLACE)
        sum_in_place(mix, comm, count);
    else if (operation == BARRIER)
        MPI_Barrier(comm);
    else
        MPI_Alltoall(mix->in, block, MPI_UNSIGNED, mix->out, block, MPI_UNSIGNED, comm);
    for (int i = 0; i < (operation == REDUCE_SCATTER ? block : block * size); i += 61)
        mix->digest = mix->digest * 31 + mix->out[i];
}

static void run_phase(Mix *mix)
{
    int choice = (int)draw(&mix->shared, 5);
    int group_size = mix->only_rings ? (int[]){mix->size, mix->size, 4, 8, 12}[choice]
                                     : (int[]){mix->size, mix->size, mix->size, mix->size / 2, 16}[choice];
    int n_groups = mix->size / group_size;
    MPI_Comm comm;
    MPI_Comm_split(MPI_COMM_WORLD, draw(&mix->shared, 2) ? mix->rank / group_size : mix->rank % n_groups, 0,
                   &comm);
    uint32_t operation = draw(&mix->shared, mix->only_rings ? N_RINGS : N_OPERATIONS);
    int block = mix->only_rings ? LONGEST >> draw(&mix->shared, 8)
                                : 1 << draw(&mix->shared, draw(&mix->shared, 2) ? 11 : 4);
    uint32_t jitter_ns = 1U << draw(&mix->shared, 19);
    int crosses = draw(&mix->shared, 4) == 0;
    for (int call = group_size == mix->size && mix->only_rings ? 1
                    : mix->only_rings                          ? 12
                                                               : 6;
         call > 0; call--) {
        nanosleep(&(struct timespec){0, draw(&mix->own, jitter_ns)}, NULL);
        MPI_Request requests[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
        unsigned *spare = mix->out + LONGEST * mix->size;
        if (crosses) {
            MPI_Irecv(spare, LONGEST, MPI_UNSIGNED, (mix->rank + 7) % mix->size, 0, MPI_COMM_WORLD,
                      &requests[0]);
            MPI_Isend(spare + LONGEST, LONGEST, MPI_UNSIGNED, (mix->rank + mix->size - 7) % mix->size, 0,
                      MPI_COMM_WORLD, &requests[1]);
        }
        run_call(mix, comm, operation, block);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    }
    MPI_Comm_free(&comm);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    Mix mix = {.only_rings = strcmp(argv[2], "rings") == 0,
               .shared = strtoul(argv[1], NULL, 10) * 0x9e3779b97f4a7c15U};
    MPI_Comm_rank(MPI_COMM_WORLD, &mix.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &mix.size);
    mix.digest = mix.rank;
    mix.own = mix.shared + (uint64_t)mix.rank * 0xbf58476d1ce4e5b9U;
    mix.in = calloc((size_t)LONGEST * mix.size, sizeof *mix.in);
    mix.out = calloc((size_t)LONGEST * (mix.size + 2), sizeof *mix.out);
    for (int phase = 0; phase < PHASES; phase++)
        run_phase(&mix);
    printf("%u %.12f\n", mix.digest, MPI_Wtime());
    return MPI_Finalize();
}
