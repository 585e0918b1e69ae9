/* usage: allreduce_loop library|ring|recursive-doubling|shift KIB CALLS JITTER_US PAUSE_US
 * Sums floats, with MPI_Allreduce or spelt out in MPI_Sendrecv for a power of two of ranks; or only passes
 * them half-way round. Before each call a rank pauses, with jitter. Each rank prints when it ended. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    int rank, size, count;
    float *sum, *spare;
} Vector;

static void swap(const Vector *vector, int to, const float *sent, int from, float *received, int count)
{
    MPI_Sendrecv(sent, count, MPI_FLOAT, to % vector->size, 0, received, count, MPI_FLOAT,
                 from % vector->size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void add(float *sum, const float *term, int count)
{
    for (int i = 0; i < count; i++)
        sum[i] += term[i];
}

static void ring(const Vector *vector)
{
    int size = vector->size;
    int chunk = vector->count / size;
    for (int step = 0; step < 2 * (size - 1); step++) {
        float *sent = vector->sum + (vector->rank + 2 * size - step) % size * chunk;
        float *kept = vector->sum + (vector->rank + 2 * size - step - 1) % size * chunk;
        swap(vector, vector->rank + 1, sent, vector->rank + size - 1, step < size - 1 ? vector->spare : kept,
             chunk);
        if (step < size - 1)
            add(kept, vector->spare, chunk);
    }
}

static void sum_up(const char *way, const Vector *vector)
{
    if (strcmp(way, "library") == 0) {
        MPI_Allreduce(MPI_IN_PLACE, vector->sum, vector->count, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
    } else if (strcmp(way, "ring") == 0) {
        ring(vector);
    } else if (strcmp(way, "shift") == 0) {
        int peer = vector->rank + vector->size / 2;
        swap(vector, peer, vector->sum, peer, vector->spare, vector->count);
    } else {
        for (int bit = 1; bit < vector->size; bit *= 2) {
            swap(vector, vector->rank ^ bit, vector->sum, vector->rank ^ bit, vector->spare, vector->count);
            add(vector->sum, vector->spare, vector->count);
        }
    }
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    Vector vector = {.count = (int)strtol(argv[2], NULL, 10) * 256};
    long n_calls = strtol(argv[3], NULL, 10);
    unsigned long jitter_us = strtoul(argv[4], NULL, 10);
    unsigned long pause_us = strtoul(argv[5], NULL, 10);
    MPI_Comm_rank(MPI_COMM_WORLD, &vector.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &vector.size);
    vector.sum = calloc(vector.count, sizeof(float));
    vector.spare = calloc(vector.count, sizeof(float));
    unsigned long random = vector.rank;
    for (long call = 0; call < n_calls; call++) {
        random = random * 6364136223846793005U + 1442695040888963407U;
        if (pause_us + jitter_us)
            usleep((useconds_t)(pause_us + (random >> 33) % (jitter_us + 1)));
        vector.sum[0] = (float)vector.rank;
        sum_up(argv[1], &vector);
    }
    printf("rank=%d sum=%g end_s=%.9f\n", vector.rank, vector.sum[0], MPI_Wtime());
    free(vector.sum);
    free(vector.spare);
    MPI_Finalize();
    return 0;
}
