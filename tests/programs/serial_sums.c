/* Allreduces on communicators of every size up to the world's, and compares each with a serial sum. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST = 5003 };

static long term(int rank, int index)
{
    return (long)(rank + 1) * (rank + index) % 1009;
}

static int count_wrong(MPI_Comm comm, int count, int in_place)
{
    int rank;
    int size;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    long in[LONGEST];
    long out[LONGEST];
    for (int i = 0; i < count; i++)
        out[i] = in[i] = term(rank, i);
    MPI_Allreduce(in_place ? MPI_IN_PLACE : in, out, count, MPI_LONG, MPI_SUM, comm);
    int wrong = 0;
    for (int i = 0; i < count; i++) {
        long sum = 0;
        for (int other = 0; other < size; other++)
            sum += term(other, i);
        wrong += out[i] != sum;
    }
    return wrong;
}

int main(int argc, char **argv)
{
    int rank;
    int size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    const int counts[] = {0, 1, 7, LONGEST};
    int wrong = 0;
    for (int members = 1; members <= size; members++) {
        MPI_Comm comm;
        MPI_Comm_split(MPI_COMM_WORLD, rank < members ? 0 : MPI_UNDEFINED, -rank, &comm);
        if (comm == MPI_COMM_NULL)
            continue;
        for (int i = 0; i < 4; i++)
            wrong += count_wrong(comm, counts[i], (members + i) % 2);
        MPI_Comm_free(&comm);
    }
    printf("wrong=%d\n", wrong);
    MPI_Finalize();
    return wrong != 0;
}
