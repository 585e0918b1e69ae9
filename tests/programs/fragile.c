/* A job for 32 ranks that withstands every fault but one planted weakness. Usage: fragile WEAKNESS
 *   lease     in step 37 alone, rank 19 must answer rank 0 within 5 ms, or the job aborts
 *   replicas  rank 7 or rank 22 must answer one of its two askers within 2 ms, or the job waits for ever
 *   checksum  each sum is checked and repeated, but for the one of step 23, in which only rank 11's part
 * counts */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

static int rank;

/* Whether `peer` answers `asker` in time; every rank learns it. */
static bool answers_within(int asker, int peer, double limit_s)
{
    int other = asker + peer - rank, is_in_time = 0;
    if (rank == peer) {
        MPI_Send(NULL, 0, MPI_INT, other, 0, MPI_COMM_WORLD);
        MPI_Recv(NULL, 0, MPI_INT, other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Send(NULL, 0, MPI_INT, other, 0, MPI_COMM_WORLD);
    } else if (rank == asker) {
        MPI_Recv(NULL, 0, MPI_INT, other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        double start_s = MPI_Wtime();
        MPI_Sendrecv(NULL, 0, MPI_INT, other, 0, NULL, 0, MPI_INT, other, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
        is_in_time = MPI_Wtime() - start_s < limit_s;
    }
    MPI_Bcast(&is_in_time, 1, MPI_INT, asker, MPI_COMM_WORLD);
    return is_in_time;
}

static bool is_any_replica_in_time(void)
{
    for (int asker = 0; asker < 4; asker++)
        if (answers_within(asker, asker % 2 ? 7 : 22, 2e-3))
            return true;
    return false;
}

static double checked_sum(bool is_checked)
{
    for (;;) {
        double part = 1, parts[32], sum = 0;
        MPI_Allgather(&part, 1, MPI_DOUBLE, parts, 1, MPI_DOUBLE, MPI_COMM_WORLD);
        if (!is_checked)
            return 32 * parts[11];
        int n_sound = 0;
        for (int i = 0; i < 32; i++) {
            n_sound += parts[i] == 1;
            sum += parts[i];
        }
        if (n_sound == 32)
            return sum;
    }
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const char *weakness = argv[1];
    double total = 0;
    int n_steps = strcmp(weakness, "replicas") == 0 ? 1 : 50;
    for (int step = 1; step <= n_steps; step++) {
        nanosleep(&(struct timespec){0, 100000000}, NULL);
        if (strcmp(weakness, "lease") == 0 && step == 37 && !answers_within(0, 19, 5e-3))
            MPI_Abort(MPI_COMM_WORLD, 1);
        if (strcmp(weakness, "replicas") == 0 && !is_any_replica_in_time())
            MPI_Recv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        total += checked_sum(strcmp(weakness, "checksum") != 0 || step != 23);
        if (rank == 0)
            printf("step=%d total=%.17g\n", step, total);
    }
    MPI_Finalize();
    return 0;
}
