/* Active-target synchronisation: fences, and post, start, complete and wait. */
#include "sim/mpi/comm/group.h"
#include "sim/mpi/messages/collective.h"
#include "sim/mpi/rma/errand.h"

EXPORTED int MPI_Win_fence(int assertions, MPI_Win handle)
{
    Rank *rank = CALL_ENTER();
    Window *window = window_of(handle);
    if (!window || window->n_locks || window->locks_all || window->started)
        return window_leave(rank, window, MPI_ERR_RMA_SYNC);
    window->is_fenced = !(assertions & MPI_MODE_NOSUCCEED);
    int error = window_await_zero(window, &window->n_open, -1);
    return window_leave(rank, window, error ? error : collective_barrier(window->comm));
}

/* NULL unless it is a group of the window's members. */
static GPtrArray *peers_in(Window *window, MPI_Group handle)
{
    const Group *group = group_of(handle);
    g_autoptr(GPtrArray) peers = g_ptr_array_new();
    for (int i = 0; group && i < group->team->size; i++) {
        int rank = team_find(window->comm->team, group->team->members[i]);
        if (rank == MPI_UNDEFINED)
            return NULL;
        g_ptr_array_add(peers, window_peer(window, rank));
    }
    return group ? g_steal_pointer(&peers) : NULL;
}

static void serve_post(Errand *errand)
{
    window_peer(errand->target, errand->origin->comm->rank)->n_posts++;
    window_wake(errand->target);
    errand_answer(errand, (Load){0});
}

EXPORTED int MPI_Win_post(MPI_Group group, int assertions, MPI_Win handle)
{
    static const ErrandKind posting = {serve_post};
    Rank *rank = CALL_ENTER();
    Window *window = window_of(handle);
    if (!window || window->is_exposed)
        return window_leave(rank, window, MPI_ERR_RMA_SYNC);
    g_autoptr(GPtrArray) origins = peers_in(window, group);
    if (!origins)
        return window_leave(rank, window, MPI_ERR_GROUP);
    window->is_exposed = true;
    window->n_origins_left += (int)origins->len;
    for (guint i = 0; !(assertions & MPI_MODE_NOCHECK) && i < origins->len; i++)
        errand_notify(&posting, window, origins->pdata[i]);
    return window_leave(rank, window, MPI_SUCCESS);
}

EXPORTED int MPI_Win_start(MPI_Group group, int assertions, MPI_Win handle)
{
    Rank *rank = CALL_ENTER();
    Window *window = window_of(handle);
    if (!window || window->started || window->n_locks || window->locks_all)
        return window_leave(rank, window, MPI_ERR_RMA_SYNC);
    window->started = peers_in(window, group);
    int error = window->started ? MPI_SUCCESS : MPI_ERR_GROUP;
    for (guint i = 0; !error && i < window->started->len; i++) {
        Peer *peer = window->started->pdata[i];
        peer->is_started = true;
        if (assertions & MPI_MODE_NOCHECK)
            continue;
        error = window_await_some(window, &peer->n_posts, peer->rank);
        peer->n_posts--;
    }
    return window_leave(rank, window, error);
}

static void serve_completion(Errand *errand)
{
    if (--errand->target->n_origins_left == 0)
        window_wake(errand->target);
    errand_answer(errand, (Load){0});
}

EXPORTED int MPI_Win_complete(MPI_Win handle)
{
    static const ErrandKind completing = {serve_completion};
    Rank *rank = CALL_ENTER();
    Window *window = window_of(handle);
    if (!window || !window->started)
        return window_leave(rank, window, MPI_ERR_RMA_SYNC);
    g_autoptr(GPtrArray) targets = g_steal_pointer(&window->started);
    int error = window_await_zero(window, &window->n_open, -1);
    for (guint i = 0; !error && i < targets->len; i++) {
        Peer *peer = targets->pdata[i];
        peer->is_started = false;
        errand_notify(&completing, window, peer);
    }
    return window_leave(rank, window, error);
}

EXPORTED int MPI_Win_wait(MPI_Win handle)
{
    Rank *rank = CALL_ENTER();
    Window *window = window_of(handle);
    if (!window || !window->is_exposed)
        return window_leave(rank, window, MPI_ERR_RMA_SYNC);
    window->is_exposed = false;
    return window_leave(rank, window, window_await_zero(window, &window->n_origins_left, -1));
}

EXPORTED int MPI_Win_test(MPI_Win handle, int *has_ended)
{
    Rank *rank = CALL_ENTER();
    Window *window = window_of(handle);
    if (!window || !window->is_exposed || !has_ended)
        return window_leave(rank, window, has_ended ? MPI_ERR_RMA_SYNC : MPI_ERR_ARG);
    if (window->n_origins_left > 0)
        window_poll(window, true);
    *has_ended = window->n_origins_left == 0 || rank->cut_off;
    window->is_exposed = !*has_ended;
    return window_leave(rank, window,
                        *has_ended ? window_await_zero(window, &window->n_origins_left, -1) : MPI_SUCCESS);
}
