/* One-sided communication under each kind of synchronisation, on at least three ranks.
 * Usage: mpi_windows [apart], where `apart` says that the ranks share no memory. */
#include "random_type.h"

#define WORLD MPI_COMM_WORLD

enum { N_CELLS = 8 };

static int left, right;

static void fences(int *cells, MPI_Win window)
{
    int fetched[3], ones[2] = {1, 1};
    MPI_Datatype spaced;
    MPI_Type_vector(2, 1, 2, MPI_INT, &spaced);
    MPI_Type_commit(&spaced);
    MPI_Win_fence(MPI_MODE_NOPRECEDE, window);
    MPI_Put(&rank, 1, MPI_INT, right, 0, 1, MPI_INT, window);
    MPI_Put(&rank, 1, MPI_INT, MPI_PROC_NULL, 0, 1, MPI_INT, window);
    MPI_Accumulate(ones, 2, MPI_INT, 0, 1, 1, spaced, MPI_SUM, window);
    MPI_Accumulate(&left, 1, MPI_INT, right, 2, 1, MPI_INT, MPI_REPLACE, window);
    MPI_Accumulate(&size, 1, MPI_INT, right, 2, 1, MPI_INT, MPI_PROD, window);
    MPI_Type_free(&spaced);
    MPI_Win_fence(0, window);
    MPI_Get(fetched, 3, MPI_INT, left, 0, 3, MPI_INT, window);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
    note_ints("fence", cells, N_CELLS);
    note_ints("fetched", fetched, 3);
}

static void post_and_start(int *cells, MPI_Win window)
{
    MPI_Group everyone, origins, targets;
    MPI_Win_get_group(window, &everyone);
    MPI_Group_incl(everyone, 1, &left, &origins);
    MPI_Group_incl(everyone, 1, &right, &targets);
    for (int round = 0; round < 4; round++) {
        int value = 10 * rank + round, done = round % 2;
        cells[4] = -1;
        MPI_Win_post(origins, 0, window);
        MPI_Win_start(targets, 0, window);
        MPI_Put(&value, 1, MPI_INT, right, 4, 1, MPI_INT, window);
        MPI_Win_complete(window);
        if (done)
            MPI_Win_wait(window);
        while (!done)
            MPI_Win_test(window, &done);
        note("exposed: %d", cells[4]);
    }
    MPI_Group_free(&origins);
    MPI_Group_free(&targets);
    MPI_Group_free(&everyone);
}

/* No increment may be lost under an exclusive lock. */
static void locks(MPI_Win window)
{
    int value;
    for (int i = 0; i < 5; i++) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1, 0, window);
        MPI_Get(&value, 1, MPI_INT, 1, 5, 1, MPI_INT, window);
        MPI_Win_flush(1, window);
        value++;
        MPI_Put(&value, 1, MPI_INT, 1, 5, 1, MPI_INT, window);
        MPI_Win_unlock(1, window);
    }
    MPI_Barrier(WORLD);
    MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, window);
    MPI_Get(&value, 1, MPI_INT, 1, 5, 1, MPI_INT, window);
    MPI_Win_unlock(1, window);
    note("counter: %d", value);
}

static void atomics(MPI_Win window)
{
    int one = 1, zero = 0, claim = rank + 1, results[2];
    MPI_Win_lock_all(0, window);
    MPI_Fetch_and_op(&one, &results[0], MPI_INT, 2, 6, MPI_SUM, window);
    MPI_Compare_and_swap(&claim, &zero, &results[1], MPI_INT, 2, 7, window);
    MPI_Win_flush_all(window);
    results[0] = 1 << results[0];
    results[1] = results[1] == 0;
    MPI_Allreduce(MPI_IN_PLACE, results, 2, MPI_INT, MPI_SUM, WORLD);
    note_ints("tickets, winners", results, 2);
    MPI_Request request;
    MPI_Rput(&claim, 1, MPI_INT, right, 0, 1, MPI_INT, window, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Win_flush(right, window);
    MPI_Raccumulate(&size, 1, MPI_INT, right, 0, 1, MPI_INT, MPI_SUM, window, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Rget_accumulate(&one, 1, MPI_INT, &results[0], 1, MPI_INT, right, 0, 1, MPI_INT, MPI_SUM, window,
                        &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Get_accumulate(NULL, 0, MPI_INT, &results[1], 1, MPI_INT, right, 0, 1, MPI_INT, MPI_NO_OP, window);
    MPI_Win_flush_local(right, window);
    note_ints("accumulated", results, 2);
    MPI_Rget(results, 1, MPI_INT, 2, 6, 1, MPI_INT, window, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Win_flush_local_all(window);
    note("tickets: %d", results[0]);
    MPI_Win_unlock_all(window);
}

/* A rank that spins on its own memory sees a remote write. */
static void spinning(MPI_Win window, volatile int *cells)
{
    int token = 77;
    MPI_Barrier(WORLD);
    MPI_Win_lock_all(0, window);
    while (rank != 0 && cells[3] != token) {
        MPI_Win_sync(window);
        if (rank % 2)
            MPI_Iprobe(MPI_ANY_SOURCE, 99, WORLD, &(int){0}, MPI_STATUS_IGNORE);
    }
    MPI_Accumulate(&token, 1, MPI_INT, right, 3, 1, MPI_INT, MPI_REPLACE, window);
    MPI_Win_unlock_all(window);
    note("token passed");
}

static void handle_error(MPI_Win *window, int *code, ...)
{
    char name[MPI_MAX_OBJECT_NAME];
    MPI_Win_get_name(*window, name, &(int){0});
    note_error(name, *code, MPI_ERR_RANK);
}

static void properties(MPI_Win window, const void *cells)
{
    void *base;
    MPI_Aint *size_bytes;
    int *unit_bytes, *flavor, found, keyval;
    char *value;
    MPI_Win_get_attr(window, MPI_WIN_BASE, &base, &found);
    MPI_Win_get_attr(window, MPI_WIN_SIZE, &size_bytes, &found);
    MPI_Win_get_attr(window, MPI_WIN_DISP_UNIT, &unit_bytes, &found);
    MPI_Win_get_attr(MPI_Win_f2c(MPI_Win_c2f(window)), MPI_WIN_CREATE_FLAVOR, &flavor, &found);
    note("window: %d %ld %d %d", base == cells, (long)*size_bytes, *unit_bytes,
         *flavor == MPI_WIN_FLAVOR_ALLOCATE);
    MPI_Win_create_keyval(MPI_WIN_NULL_COPY_FN, MPI_WIN_NULL_DELETE_FN, &keyval, NULL);
    MPI_Win_set_attr(window, keyval, "marked");
    MPI_Win_get_attr(window, keyval, &value, &found);
    MPI_Win_delete_attr(window, keyval);
    MPI_Win_free_keyval(&keyval);
    MPI_Win_set_name(window, value);
    MPI_Info info;
    MPI_Win_get_info(window, &info);
    MPI_Win_set_info(window, info);
    MPI_Info_free(&info);
    MPI_Errhandler handler;
    MPI_Win_create_errhandler(handle_error, &handler);
    MPI_Win_set_errhandler(window, handler);
    MPI_Errhandler_free(&handler);
    MPI_Win_call_errhandler(window, MPI_ERR_RANK);
    MPI_Put(&rank, 1, MPI_INT, size, 0, 1, MPI_INT, window);
    MPI_Win_get_errhandler(window, &handler);
    MPI_Errhandler_free(&handler);
}

static void random_types(void)
{
    uint64_t state = 5;
    for (int i = 0; i < 20; i++) {
        MPI_Datatype type = random_type(&state, 2, MPI_INT);
        MPI_Type_commit(&type);
        int count = 1 + draw(&state, i % 4 ? 4 : 400), item_bytes;
        MPI_Type_size(type, &item_bytes);
        size_t room = room_for(type, count);
        int n_ints = count * item_bytes / (int)sizeof(int), *exposed = calloc(room, 1),
            *own = calloc(room, 1);
        for (int k = 0; k < n_ints; k++)
            own[k] = k + rank;
        MPI_Win window;
        MPI_Win_create(exposed, (MPI_Aint)room, 1, MPI_INFO_NULL, WORLD, &window);
        MPI_Win_fence(0, window);
        MPI_Put(own, n_ints, MPI_INT, right, 0, count, type, window);
        MPI_Win_fence(0, window);
        MPI_Accumulate(own, count, type, left, 0, count, type, MPI_SUM, window);
        MPI_Win_fence(0, window);
        MPI_Get(own, count, type, right, 0, n_ints, MPI_INT, window);
        MPI_Win_fence(0, window);
        MPI_Win_free(&window);
        note("random: %x %x", digest(exposed, room), digest(own, room));
        free(exposed);
        free(own);
        MPI_Type_free(&type);
    }
}

static void dynamic_and_shared(void)
{
    MPI_Win window;
    int cell = 0, unit_bytes, *own, *neighbours;
    MPI_Aint address, remote, size_bytes;
    MPI_Win_create_dynamic(MPI_INFO_NULL, WORLD, &window);
    MPI_Win_attach(window, &cell, sizeof cell);
    MPI_Get_address(&cell, &address);
    MPI_Sendrecv(&address, 1, MPI_AINT, left, 0, &remote, 1, MPI_AINT, right, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Win_fence(0, window);
    MPI_Put(&rank, 1, MPI_INT, right, remote, 1, MPI_INT, window);
    MPI_Win_fence(0, window);
    MPI_Win_detach(window, &cell);
    MPI_Win_free(&window);
    note("dynamic: %d", cell);

    MPI_Win_allocate_shared((rank + 1) * (MPI_Aint)sizeof(int), sizeof(int), MPI_INFO_NULL, WORLD, &own,
                            &window);
    own[rank] = 500 + rank;
    MPI_Win_fence(0, window);
    MPI_Win_shared_query(window, right, &size_bytes, &unit_bytes, &neighbours);
    note("shared: %d in %ld bytes, %ld ints away", neighbours[right], (long)size_bytes,
         (long)(rank == size - 1 ? 0 : neighbours - own));
    MPI_Win_free(&window);
}

int main(int argc, char **argv)
{
    transcript_begin(&argc, &argv);
    left = (rank + size - 1) % size;
    right = (rank + 1) % size;
    int *cells;
    MPI_Win window;
    MPI_Win_allocate(N_CELLS * sizeof(int), sizeof(int), MPI_INFO_NULL, WORLD, &cells, &window);
    memset(cells, 0, N_CELLS * sizeof(int));
    fences(cells, window);
    post_and_start(cells, window);
    MPI_Barrier(WORLD);
    locks(window);
    MPI_Barrier(WORLD);
    atomics(window);
    spinning(window, cells);
    properties(window, cells);
    MPI_Win_free(&window);
    random_types();
    if (argc == 1)
        dynamic_and_shared();
    return transcript_end();
}
