/* Calls whose right results are plain to see, for faults to strike. Each round takes 10 ms.
 * Usage: struck MODE ROUNDS [COUNT]
 *   sum:      an allreduce of COUNT floats, all `round` on every rank; each rank prints its first and last
 *   lenient:  the same in place, and errors are printed
 *   spread:   a bcast of COUNT floats from rank 0, and a gather of what each rank got
 *   stream:   rank 0 sends rank 1 COUNT floats; it prints the first, the last and their number
 *   standing: the same with persistent requests */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SPARE_FLOATS = 4 };

static int rank, size, count;
static float *in, *out;

static void sum(int round, const void *source)
{
    if (source == MPI_IN_PLACE)
        memcpy(out, in, count * sizeof *in);
    if (MPI_Allreduce(source, out, count, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD) != MPI_SUCCESS)
        printf("error in round %d\n", round);
    printf("step %d: %g %g\n", round, out[0], out[count - 1]);
    if (in[0] != (float)round)
        printf("the input has changed\n");
}

static void spread(int round)
{
    MPI_Bcast(in, count, MPI_FLOAT, 0, MPI_COMM_WORLD);
    float *firsts = calloc(rank == 0 ? size : 1, sizeof *firsts);
    MPI_Gather(in, 1, MPI_FLOAT, firsts, 1, MPI_FLOAT, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("step %d: %g %g\n", round, firsts[0], firsts[size - 1]);
    free(firsts);
}

static void stream(int round, MPI_Request *standing)
{
    MPI_Status status;
    if (standing) {
        MPI_Start(standing);
        MPI_Wait(standing, &status);
    } else if (rank == 0) {
        MPI_Send(in, count, MPI_FLOAT, 1, 0, MPI_COMM_WORLD);
    } else {
        MPI_Recv(out, count, MPI_FLOAT, 0, 0, MPI_COMM_WORLD, &status);
    }
    if (rank == 0)
        return;
    int n_received;
    MPI_Get_count(&status, MPI_FLOAT, &n_received);
    printf("step %d: %g %g of %d\n", round, out[0], out[count - 1], n_received);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    const char *mode = argv[1];
    count = argc > 3 ? (int)strtol(argv[3], NULL, 10) : 8;
    in = calloc(count + SPARE_FLOATS, sizeof *in);
    out = calloc(count + SPARE_FLOATS, sizeof *out);
    MPI_Request standing = MPI_REQUEST_NULL;
    if (strcmp(mode, "lenient") == 0)
        MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    if (strcmp(mode, "standing") == 0 && rank == 0)
        MPI_Send_init(in, count, MPI_FLOAT, 1, 0, MPI_COMM_WORLD, &standing);
    if (strcmp(mode, "standing") == 0 && rank == 1)
        MPI_Recv_init(out, count, MPI_FLOAT, 0, 0, MPI_COMM_WORLD, &standing);
    for (int round = 1; round <= strtol(argv[2], NULL, 10); round++) {
        nanosleep(&(struct timespec){0, 10000000}, NULL);
        for (int i = 0; i < count; i++)
            in[i] = (float)round;
        if (strcmp(mode, "sum") == 0 || strcmp(mode, "lenient") == 0)
            sum(round, strcmp(mode, "sum") == 0 ? in : MPI_IN_PLACE);
        else if (strcmp(mode, "spread") == 0)
            spread(round);
        else if (rank < 2)
            stream(round, standing == MPI_REQUEST_NULL ? NULL : &standing);
    }
    MPI_Finalize();
    return 0;
}
