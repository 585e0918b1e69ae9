/* What goes wrong, or has no counterpart, on a real MPI. Usage: mpi_mishaps CASE, on two ranks. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WINDOW_BYTES = 10000000 };

static int rank;

static MPI_Win new_window(void)
{
    void *base;
    MPI_Win window;
    MPI_Win_allocate(WINDOW_BYTES, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &window);
    return window;
}

/* After a second, rank 0 reads rank 1's window while rank 1 computes. */
static void get(void)
{
    MPI_Win window = new_window();
    sleep(rank == 0 ? 1 : 100);
    if (rank == 0) {
        void *copy = malloc(WINDOW_BYTES);
        double start_s = MPI_Wtime();
        MPI_Win_lock(MPI_LOCK_SHARED, 1, MPI_MODE_NOCHECK, window);
        MPI_Get(copy, WINDOW_BYTES, MPI_BYTE, 1, 0, WINDOW_BYTES, MPI_BYTE, window);
        MPI_Win_unlock(1, window);
        printf("%.9f\n", MPI_Wtime() - start_s);
        free(copy);
    }
    MPI_Win_free(&window);
}

static void overrun(void)
{
    MPI_Win window = new_window();
    MPI_Win_fence(0, window);
    MPI_Put(&rank, 1, MPI_INT, 1 - rank, WINDOW_BYTES - 3, 1, MPI_INT, window);
    MPI_Win_fence(0, window);
}

/* Each rank passes 0 to the other in three ways. */
static void pass_on(void)
{
    int zero = 0, cells[2] = {0}, got, from_neighbours[2] = {0};
    MPI_Win window;
    MPI_Comm line;
    MPI_Win_create(cells, sizeof cells, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_fence(0, window);
    MPI_Put(&zero, 1, MPI_INT, 1 - rank, 0, 1, MPI_INT, window);
    MPI_Get(&got, 1, MPI_INT, 1 - rank, 1, 1, MPI_INT, window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
    MPI_Cart_create(MPI_COMM_WORLD, 1, (int[]){2}, (int[]){0}, 0, &line);
    MPI_Neighbor_allgather(&zero, 1, MPI_INT, from_neighbours, 1, MPI_INT, line);
    printf("own %d, put %d, got %d, neighbour %d\n", zero, cells[0], got, from_neighbours[1 - rank]);
}

/* The first send is cancelled on its way and the second after it has arrived. Open MPI cancels no send.
 */
static void cancel(void)
{
    int cancelled[2], value = 0;
    for (int i = 0; rank == 0 && i < 2; i++) {
        MPI_Request request;
        MPI_Status status;
        (i ? MPI_Isend : MPI_Issend)(&i, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
        sleep(i);
        MPI_Cancel(&request);
        MPI_Wait(&request, &status);
        MPI_Test_cancelled(&status, &cancelled[i]);
    }
    MPI_Bcast(cancelled, 2, MPI_INT, 0, MPI_COMM_WORLD);
    MPI_Sendrecv(&(int){7}, 1, MPI_INT, 1 - rank, 0, &value, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    printf("cancelled %d %d, then %d\n", cancelled[0], cancelled[1], value);
}

/* Local calls allocate and free much, while the rank has compute pending. */
static void churn(void)
{
    enum { N_TYPES = 50000 };
    MPI_Datatype *types = malloc(N_TYPES * sizeof *types);
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < N_TYPES; i++) {
            usleep(1);
            MPI_Type_contiguous(i, MPI_INT, &types[i]);
        }
        for (int i = 0; i < N_TYPES; i++)
            MPI_Type_free(&types[i]);
    }
    free(types);
    printf("%.6f\n", MPI_Wtime());
}

static void deadlock(void)
{
    MPI_Win window = new_window();
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank, 0, window);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1 - rank, 0, window);
}

static void mismatch(void)
{
    MPI_Comm comm;
    if (rank == 0)
        MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    else
        MPI_Comm_split(MPI_COMM_WORLD, 0, 0, &comm);
}

/* Rank 5 misses the last of many barriers. */
static void desert(void)
{
    for (int i = 0; i < 6 - (rank == 5); i++)
        MPI_Barrier(MPI_COMM_WORLD);
}

static void port(void)
{
    char name[MPI_MAX_PORT_NAME];
    MPI_Open_port(MPI_INFO_NULL, name);
}

/* For timing-only runs: 8 GB a rank, from a buffer that is not there. */
static void large_file(void)
{
    enum { COUNT = 1000000000 };
    MPI_File file;
    MPI_Status status;
    MPI_Offset size_bytes;
    int count;
    MPI_File_open(MPI_COMM_WORLD, "large", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    MPI_File_write_at_all(file, 8LL * COUNT * rank, &count, COUNT, MPI_DOUBLE, &status);
    MPI_File_get_size(file, &size_bytes);
    MPI_File_read_at_all(file, size_bytes - 4LL * COUNT, &count, COUNT, MPI_DOUBLE, &status);
    MPI_Get_count(&status, MPI_DOUBLE, &count);
    MPI_File_close(&file);
    printf("%lld bytes, read %d\n", size_bytes, count);
}

int main(int argc, char **argv)
{
    const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {{"get", get},           {"churn", churn},     {"cancel", cancel},
                 {"pass-on", pass_on},   {"overrun", overrun}, {"deadlock", deadlock},
                 {"mismatch", mismatch}, {"port", port},       {"large-file", large_file},
                 {"desert", desert}};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (size_t i = 0; argc == 2 && i < sizeof cases / sizeof *cases; i++)
        if (strcmp(argv[1], cases[i].name) == 0)
            cases[i].run();
    return MPI_Finalize();
}
