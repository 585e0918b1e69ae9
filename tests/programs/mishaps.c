/* mishaps NAME: one of the ways in which a program goes wrong, or leans on the simulator's clock. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LARGE = 1 << 18 };

static int rank, size;
static int *numbers;

static void both_send_first(void)
{
    MPI_Send(numbers, LARGE, MPI_INT, rank ^ 1, 5, MPI_COMM_WORLD);
    MPI_Recv(numbers, LARGE, MPI_INT, rank ^ 1, 5, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void mismatch(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 2)
        MPI_Barrier(MPI_COMM_WORLD);
    else
        MPI_Allreduce(MPI_IN_PLACE, numbers, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
}

static void truncation(void)
{
    if (rank == 0)
        MPI_Send(numbers, 4, MPI_INT, 1, 0, MPI_COMM_WORLD);
    if (rank == 1)
        MPI_Recv(numbers, 2, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void early_exit(void)
{
    if (rank == 3)
        exit(0);
    MPI_Barrier(MPI_COMM_WORLD);
}

static void bad_buffer(void)
{
    int *volatile unmapped = (int *)4096;
    sleep(1);
    if (rank == 0)
        MPI_Send(unmapped, LARGE, MPI_INT, 1, 0, MPI_COMM_WORLD);
    if (rank == 1)
        MPI_Recv(numbers, LARGE, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void poll_for_ever(void)
{
    MPI_Request request;
    MPI_Irecv(numbers, 1, MPI_INT, rank ^ 1, 9, MPI_COMM_WORLD, &request);
    for (int done = 0; !done;)
        MPI_Test(&request, &done, MPI_STATUS_IGNORE);
}

static void poll_for_late_message(void)
{
    if (rank == 1) {
        sleep(20);
        MPI_Send(numbers, 1, MPI_INT, 0, 9, MPI_COMM_WORLD);
    } else if (rank == 0) {
        poll_for_ever();
        printf("time=%.9f\n", MPI_Wtime());
    }
}

static void busy_wait(void)
{
    while (MPI_Wtime() < 0.5) {
    }
    printf("time=%.9f\n", MPI_Wtime());
}

static void overlap(void)
{
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, numbers, LARGE, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &request);
    sleep(1);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    printf("time=%.9f\n", MPI_Wtime());
}

/* The later a rank is in number, the earlier it sends. */
static void wildcards(void)
{
    usleep(1000 * (size - rank));
    if (rank > 0)
        MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    for (int i = 1; rank == 0 && i < size; i++) {
        MPI_Recv(numbers, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        printf("%d\n", numbers[0]);
    }
}

static void silent_steps(void)
{
    MPI_Bcast(numbers, 7, MPI_INT, 0, MPI_COMM_WORLD);
    for (int step = 0; step < 30; step++) {
        usleep(100000);
        MPI_Allreduce(MPI_IN_PLACE, numbers, 100, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
        MPI_Allreduce(MPI_IN_PLACE, numbers, 100, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
        MPI_Reduce(&rank, numbers, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    }
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {{"both-send-first", both_send_first},
                 {"mismatch", mismatch},
                 {"truncation", truncation},
                 {"early-exit", early_exit},
                 {"bad-buffer", bad_buffer},
                 {"poll-for-ever", poll_for_ever},
                 {"poll-for-late-message", poll_for_late_message},
                 {"busy-wait", busy_wait},
                 {"overlap", overlap},
                 {"wildcards", wildcards},
                 {"silent-steps", silent_steps}};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    numbers = calloc(LARGE, sizeof *numbers);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (strcmp(cases[i].name, argv[1]) == 0)
            cases[i].run();
    return MPI_Finalize();
}
