/* ring_mix SEED: a random sequence of ring collectives on the world and on groups, with jittered arrivals
 * and, for some seeds, other traffic. Each rank prints when it ended and a digest of what it received. */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { LONGEST = 1 << 13, PHASES = 3 };

static uint32_t draw(uint64_t *state, uint32_t bound)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33) % bound;
}

typedef struct {
    int rank, size;
    uint64_t shared, own;
    unsigned digest;
    unsigned *in, *out;
} Mix;

static void run_ring(Mix *mix, MPI_Comm comm, uint32_t operation, int block)
{
    int size;
    MPI_Comm_size(comm, &size);
    for (int i = 0; i < block * size; i += 61)
        mix->in[i] = mix->digest + i;
    if (operation == 0)
        MPI_Allgather(mix->in, block, MPI_UNSIGNED, mix->out, block, MPI_UNSIGNED, comm);
    else if (operation == 1)
        MPI_Reduce_scatter_block(mix->in, mix->out, block, MPI_UNSIGNED, MPI_SUM, comm);
    else
        MPI_Allreduce(mix->in, mix->out, block * size - 1, MPI_UNSIGNED, MPI_SUM, comm);
    for (int i = 0; i < (operation == 1 ? block : block * size); i += 61)
        mix->digest = mix->digest * 31 + mix->out[i];
}

static void run_phase(Mix *mix)
{
    int group_size = (int[]){mix->size, mix->size, 4, 8, 12}[draw(&mix->shared, 5)];
    int n_groups = mix->size / group_size;
    MPI_Comm comm;
    MPI_Comm_split(MPI_COMM_WORLD, draw(&mix->shared, 2) ? mix->rank / group_size : mix->rank % n_groups, 0,
                   &comm);
    uint32_t operation = draw(&mix->shared, 4);
    int block = LONGEST >> draw(&mix->shared, 8);
    uint32_t jitter_ns = 1U << draw(&mix->shared, 19);
    int crosses = draw(&mix->shared, 4) == 0;
    for (int call = group_size == mix->size ? 1 : 12; call > 0; call--) {
        nanosleep(&(struct timespec){0, draw(&mix->own, jitter_ns)}, NULL);
        MPI_Request requests[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
        unsigned *spare = mix->out + LONGEST * mix->size;
        if (crosses) {
            MPI_Irecv(spare, LONGEST, MPI_UNSIGNED, (mix->rank + 7) % mix->size, 0, MPI_COMM_WORLD,
                      &requests[0]);
            MPI_Isend(spare + LONGEST, LONGEST, MPI_UNSIGNED, (mix->rank + mix->size - 7) % mix->size, 0,
                      MPI_COMM_WORLD, &requests[1]);
        }
        run_ring(mix, comm, operation, block);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    }
    MPI_Comm_free(&comm);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    Mix mix = {.shared = strtoul(argv[1], NULL, 10) * 0x9e3779b97f4a7c15U};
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
