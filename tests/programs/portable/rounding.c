/* Prints a digest of every bit of float sums whose value depends on the order in which they are added. */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_COUNT = 300000 };

static int rank, size;

static void report(const char *call, int count, const float *values, int n_values)
{
    uint64_t digest = rank + 1, all;
    for (int i = 0; i < n_values; i++) {
        uint32_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        digest = (digest ^ bits) * 0x100000001b3U;
    }
    MPI_Reduce(&digest, &all, 1, MPI_UINT64_T, MPI_BXOR, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%s of %d: %016llx\n", call, count, (unsigned long long)all);
}

static void sum_every_way(const float *input, float *output, int count, int *shares)
{
    MPI_Allreduce(input, output, count, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
    report("allreduce", count, output, count);
    int root = count % size;
    MPI_Reduce(input, output, count, MPI_FLOAT, MPI_SUM, root, MPI_COMM_WORLD);
    report("reduce", count, output, rank == root ? count : 0);
    MPI_Scan(input, output, count, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
    report("scan", count, output, count);
    for (int i = 0; i < size; i++)
        shares[i] = count / size + (i < count % size);
    MPI_Reduce_scatter(input, output, shares, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
    report("reduce_scatter", count, output, shares[rank]);
    MPI_Reduce_scatter_block(input, output, count / size, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
    report("reduce_scatter_block", count, output, count / size);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    float *input = malloc(sizeof(float) * 2 * MOST_COUNT);
    int *shares = malloc(sizeof(int) * size);
    uint32_t state = 1 + rank;
    for (int i = 0; i < MOST_COUNT; i++) {
        state = state * 2654435761U + 12345;
        input[i] = (float)((int)(state >> 8) - (1 << 23)) / (float)(3 + state % 1000);
    }
    for (int count = 1; count <= MOST_COUNT; count += 2 * count + 1)
        sum_every_way(input, input + MOST_COUNT, count, shares);
    free(input);
    free(shares);
    return MPI_Finalize();
}
