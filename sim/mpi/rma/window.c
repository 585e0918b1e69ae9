/* Making and freeing windows, and the memory behind them. */
#include "sim/mpi/rma/window.h"

#include "sim/mpi/comm/conference.h"
#include "sim/mpi/comm/duplicate.h"
#include "sim/mpi/object/handles.h"

static Handles windows;

Window *window_of(MPI_Win handle)
{
    Window *window = handles_get(&windows, (uintptr_t)handle);
    return window && window->comm->owner == local_rank() ? window : NULL;
}

int window_leave(Rank *rank, const Window *window, int error)
{
    return window ? call_leave_through(rank, window->errhandler, window->handle, error)
                  : call_leave(rank, MPI_COMM_WORLD, MPI_ERR_WIN);
}

static int compare_ranks(const void *first, const void *second, void *unused)
{
    (void)unused;
    return GPOINTER_TO_INT(first) - GPOINTER_TO_INT(second);
}

Peer *window_peer(Window *window, int rank)
{
    Peer *peer = g_tree_lookup(window->peers, GINT_TO_POINTER(rank));
    if (!peer) {
        peer = g_memdup2(&(Peer){rank}, sizeof *peer);
        g_tree_insert(window->peers, GINT_TO_POINTER(rank), peer);
    }
    return peer;
}

static void clear_members(void *members)
{
    g_free(((Members *)members)->memory);
}

static void release_members(void *members)
{
    g_rc_box_release_full(members, clear_members);
}

/* The regions of a shared window lie end to end. */
static int share_memory(Members *members, Team *team)
{
    if (team_layout(team)->n_nodes > 1)
        return MPI_ERR_RMA_SHARED;
    if (members->memory)
        return MPI_SUCCESS;
    size_t size_bytes = 1;
    for (int i = 0; i < team->size; i++)
        size_bytes += members->windows[i]->region.size_bytes;
    char *next = members->memory = g_try_malloc0(size_bytes);
    for (int i = 0; next && i < team->size; i++) {
        members->windows[i]->region.base = next;
        next += members->windows[i]->region.size_bytes;
    }
    return next ? MPI_SUCCESS : MPI_ERR_NO_MEM;
}

/* After an error the other members may still refer to the window, so it stays. */
static int join(Window *window)
{
    Comm *comm = window->comm;
    Conference conference;
    Members *members =
        conference_open(&conference, comm, sizeof(Region),
                        sizeof *members + comm->team->size * sizeof(Window *), release_members);
    window->members = g_rc_box_acquire(members);
    members->windows[comm->rank] = window;
    conference_hold(&conference);
    int error = conference_close(&conference);
    return !error && window->flavor == MPI_WIN_FLAVOR_SHARED ? share_memory(members, comm->team) : error;
}

static int create(Rank *rank, MPI_Comm parent_handle, Window wish, void *base_out, MPI_Win *handle)
{
    Comm *parent = comm_of(rank, parent_handle);
    int error = local_check(parent, handle && base_out);
    if (!error && (wish.region.size_bytes < 0 || wish.unit_bytes < 1))
        error = wish.unit_bytes < 1 ? MPI_ERR_DISP : MPI_ERR_SIZE;
    if (!error)
        error = comm_duplicate(parent, &wish.comm, NULL);
    if (!error && wish.flavor == MPI_WIN_FLAVOR_ALLOCATE) {
        wish.region.base = g_try_malloc0(MAX(wish.region.size_bytes, 1));
        error = wish.region.base ? MPI_SUCCESS : MPI_ERR_NO_MEM;
    }
    if (error)
        return call_leave(rank, parent_handle, error);
    Window *window = g_memdup2(&wish, sizeof wish);
    window->errhandler = MPI_ERRORS_ARE_FATAL;
    window->peers = g_tree_new_full(compare_ranks, NULL, NULL, g_free);
    window->attached = g_array_new(false, false, sizeof(Region));
    error = join(window);
    *handle = window->handle = error ? MPI_WIN_NULL : (MPI_Win)handles_add(&windows, window);
    *(void **)base_out = window->region.base;
    return call_leave(rank, parent_handle, error);
}

EXPORTED int MPI_Win_create(void *base, MPI_Aint size_bytes, int unit_bytes, MPI_Info info, MPI_Comm comm,
                            MPI_Win *handle)
{
    (void)info;
    Window wish = {.region = {base, size_bytes}, .unit_bytes = unit_bytes, .flavor = MPI_WIN_FLAVOR_CREATE};
    return create(CALL_ENTER(), comm, wish, &base, handle);
}

EXPORTED int MPI_Win_allocate(MPI_Aint size_bytes, int unit_bytes, MPI_Info info, MPI_Comm comm, void *base,
                              MPI_Win *handle)
{
    (void)info;
    Window wish = {.region = {NULL, size_bytes}, .unit_bytes = unit_bytes, .flavor = MPI_WIN_FLAVOR_ALLOCATE};
    return create(CALL_ENTER(), comm, wish, base, handle);
}

EXPORTED int MPI_Win_allocate_shared(MPI_Aint size_bytes, int unit_bytes, MPI_Info info, MPI_Comm comm,
                                     void *base, MPI_Win *handle)
{
    (void)info;
    Window wish = {.region = {NULL, size_bytes}, .unit_bytes = unit_bytes, .flavor = MPI_WIN_FLAVOR_SHARED};
    return create(CALL_ENTER(), comm, wish, base, handle);
}

EXPORTED int MPI_Win_create_dynamic(MPI_Info info, MPI_Comm comm, MPI_Win *handle)
{
    (void)info;
    Window wish = {.region = {MPI_BOTTOM}, .unit_bytes = 1, .flavor = MPI_WIN_FLAVOR_DYNAMIC};
    return create(CALL_ENTER(), comm, wish, &(void *){NULL}, handle);
}

static void destroy(Window *window)
{
    handles_remove(&windows, (uintptr_t)window->handle);
    if (window->flavor == MPI_WIN_FLAVOR_ALLOCATE)
        g_free(window->region.base);
    release_members(window->members);
    comm_close(window->comm);
    g_tree_unref(window->peers);
    g_array_unref(window->attached);
    g_free(window);
}

/* Past the barrier, no access to this rank's memory is under way. */
EXPORTED int MPI_Win_free(MPI_Win *handle)
{
    Window *window = handle ? window_of(*handle) : NULL;
    int error = window ? notes_clear(&window->notes, *handle) : MPI_ERR_WIN;
    Rank *rank = CALL_ENTER();
    if (!error && (window->n_locks || window->locks_all || window->started || window->is_exposed))
        error = MPI_ERR_RMA_SYNC;
    if (!error)
        error = window_await_zero(window, &window->n_open, -1);
    if (!error)
        error = collective_barrier(window->comm);
    if (error)
        return window_leave(rank, window, error);
    destroy(window);
    *handle = MPI_WIN_NULL;
    return call_leave(rank, MPI_COMM_WORLD, MPI_SUCCESS);
}

EXPORTED int MPI_Win_attach(MPI_Win handle, void *base, MPI_Aint size_bytes)
{
    Rank *rank = CALL_ENTER();
    Window *window = window_of(handle);
    if (!window || window->flavor != MPI_WIN_FLAVOR_DYNAMIC || size_bytes < 0)
        return window_leave(rank, window, size_bytes < 0 ? MPI_ERR_SIZE : MPI_ERR_RMA_FLAVOR);
    g_array_append_vals(window->attached, &(Region){base, size_bytes}, 1);
    return window_leave(rank, window, MPI_SUCCESS);
}

EXPORTED int MPI_Win_detach(MPI_Win handle, const void *base)
{
    Rank *rank = CALL_ENTER();
    Window *window = window_of(handle);
    rank_settle(rank);
    for (guint i = 0; window && i < window->attached->len; i++)
        if (g_array_index(window->attached, Region, i).base == base) {
            g_array_remove_index_fast(window->attached, i);
            return window_leave(rank, window, MPI_SUCCESS);
        }
    return window_leave(rank, window, MPI_ERR_RMA_ATTACH);
}

/* MPI_PROC_NULL stands for the first member that has memory. */
EXPORTED int MPI_Win_shared_query(MPI_Win handle, int member, MPI_Aint *size_bytes, int *unit_bytes,
                                  void *base)
{
    Rank *rank = CALL_ENTER();
    const Window *window = window_of(handle);
    if (!window || window->flavor != MPI_WIN_FLAVOR_SHARED)
        return window_leave(rank, window, MPI_ERR_RMA_FLAVOR);
    Window *const *all = window->members->windows;
    int size = window->comm->team->size;
    if (member == MPI_PROC_NULL)
        for (member = 0; member < size - 1 && all[member]->region.size_bytes == 0;)
            member++;
    if (member < 0 || member >= size)
        return window_leave(rank, window, MPI_ERR_RANK);
    if (!size_bytes || !unit_bytes || !base)
        return window_leave(rank, window, MPI_ERR_ARG);
    *size_bytes = all[member]->region.size_bytes;
    *unit_bytes = all[member]->unit_bytes;
    *(void **)base = all[member]->region.base;
    return window_leave(rank, window, MPI_SUCCESS);
}
