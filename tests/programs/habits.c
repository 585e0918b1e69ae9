/* Thirty steps of 100 ms, in the ways of users' programs.
 * Usage: habits spin|nap|epochs|remarks|leader|stream */
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { N_STEPS = 30, EPOCH_STEPS = 10 };

static void sleep_a_step(void)
{
    nanosleep(&(struct timespec){0, 100000000}, NULL);
}

static void poll_for_barrier(int naps)
{
    MPI_Request request;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    for (int is_done = 0; !is_done;) {
        MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
        if (!is_done && naps)
            sleep_a_step();
    }
}

/* Rank 1 sends without a pause. */
static void stream(int rank)
{
    static char block[1 << 20];
    if (rank == 1)
        MPI_Send(block, sizeof block, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
    if (rank == 0)
        MPI_Recv(block, sizeof block, MPI_BYTE, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const char *habit = argv[1];
    int remarks = rank == 0 && strcmp(habit, "remarks") == 0;
    if (remarks)
        printf("training up to step %d\n", N_STEPS);
    for (int step = 0; step < N_STEPS; step++) {
        if (rank == 0 || strcmp(habit, "stream") != 0)
            sleep_a_step();
        if (strcmp(habit, "stream") == 0)
            stream(rank);
        else if (strcmp(habit, "spin") == 0 || strcmp(habit, "nap") == 0)
            poll_for_barrier(strcmp(habit, "nap") == 0);
        else if (strcmp(habit, "leader") != 0)
            MPI_Barrier(MPI_COMM_WORLD);
        if (rank == 0)
            printf("step=%d\n", 1 + (strcmp(habit, "epochs") == 0 ? step % EPOCH_STEPS : step));
    }
    if (remarks)
        puts("the best was step 12");
    MPI_Finalize();
    return 0;
}
