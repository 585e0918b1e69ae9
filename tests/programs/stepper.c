/* Steps of 100 ms with an allreduce, and a checkpoint after every tenth.
 * Usage: stepper STEPS [deadlock|segfault|spin|quiet] */
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct {
    long step;
    double loss;
} State;

static State load(void)
{
    State state = {0, 1};
    FILE *file = fopen("checkpoint", "rb");
    if (file && (fread(&state, sizeof state, 1, file) != 1 || fclose(file) != 0))
        abort();
    return state;
}

static void save(const State *state)
{
    FILE *file = fopen("checkpoint", "wb");
    fwrite(state, sizeof *state, 1, file);
    fclose(file);
}

static void misbehave(const char *mode)
{
    static volatile unsigned turns;
    if (strcmp(mode, "deadlock") == 0)
        MPI_Recv(NULL, 0, MPI_INT, 0, 7, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (strcmp(mode, "segfault") == 0)
        raise(SIGSEGV);
    while (strcmp(mode, "spin") == 0)
        turns++;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank, size;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    long n_steps = strtol(argv[1], NULL, 10);
    const char *mode = argc > 2 ? argv[2] : "";
    for (State state = load(); state.step < n_steps;) {
        nanosleep(&(struct timespec){0, 100000000}, NULL);
        if (rank == 1 && state.step == 5)
            misbehave(mode);
        double share = 0.9 * state.loss / size;
        MPI_Allreduce(&share, &state.loss, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
        state.step++;
        if (rank < 2 && strcmp(mode, "quiet") != 0)
            printf("step=%ld loss=%.17g samples=50\n", state.step, state.loss + rank);
        if (rank == 0 && state.step % 10 == 0)
            save(&state);
    }
    MPI_Finalize();
    return 0;
}
