/* Passive-target synchronisation. */
#include "sim/mpi/rma/locks.h"

#include "sim/mpi/rma/errand.h"

static void grant_locks(Window *target)
{
    while (target->lock_queue.head) {
        Errand *errand = target->lock_queue.head->data;
        bool is_exclusive = errand->peer->lock == MPI_LOCK_EXCLUSIVE;
        if (target->n_lock_holders > 0 && (is_exclusive || target->is_locked_exclusively))
            return;
        target->n_lock_holders++;
        target->is_locked_exclusively = is_exclusive;
        errand_answer(g_queue_pop_head(&target->lock_queue), (Load){0});
    }
}

static void serve_lock(Errand *errand)
{
    g_queue_push_tail(&errand->target->lock_queue, errand);
    grant_locks(errand->target);
}

static void serve_unlock(Errand *errand)
{
    Window *target = errand->target;
    target->n_lock_holders--;
    errand_answer(errand, (Load){0});
    grant_locks(target);
}

static int take_lock(Window *window, Peer *peer)
{
    static const ErrandKind locking = {serve_lock};
    peer->holds_lock = true;
    errand_notify(&locking, window, peer);
    return window_await_zero(window, &peer->n_open, peer->rank);
}

static void give_back(Window *window, Peer *peer)
{
    static const ErrandKind unlocking = {serve_unlock};
    if (peer->holds_lock)
        errand_notify(&unlocking, window, peer);
    peer->holds_lock = false;
    peer->lock = 0;
}

int window_admit(Window *window, Peer *peer)
{
    if (!window->locks_all || peer->lock)
        return peer->lock || peer->is_started || window->is_fenced ? MPI_SUCCESS : MPI_ERR_RMA_SYNC;
    peer->lock = MPI_LOCK_SHARED;
    return window->skips_locks ? MPI_SUCCESS : take_lock(window, peer);
}

static int check_target(const Window *window, int target)
{
    if (!window)
        return MPI_ERR_WIN;
    return target == MPI_PROC_NULL || (target >= 0 && target < window->comm->team->size) ? MPI_SUCCESS
                                                                                         : MPI_ERR_RANK;
}

EXPORTED int MPI_Win_lock(int kind, int target, int assertions, MPI_Win handle)
{
    Rank *rank = CALL_ENTER();
    Window *window = window_of(handle);
    int error = kind == MPI_LOCK_SHARED || kind == MPI_LOCK_EXCLUSIVE ? check_target(window, target)
                                                                      : MPI_ERR_LOCKTYPE;
    if (error || target == MPI_PROC_NULL)
        return window_leave(rank, window, error);
    Peer *peer = window_peer(window, target);
    if (peer->lock || window->locks_all || window->started)
        return window_leave(rank, window, MPI_ERR_RMA_SYNC);
    peer->lock = kind;
    window->n_locks++;
    return window_leave(rank, window, assertions & MPI_MODE_NOCHECK ? MPI_SUCCESS : take_lock(window, peer));
}

EXPORTED int MPI_Win_unlock(int target, MPI_Win handle)
{
    Rank *rank = CALL_ENTER();
    Window *window = window_of(handle);
    int error = check_target(window, target);
    if (error || target == MPI_PROC_NULL)
        return window_leave(rank, window, error);
    Peer *peer = window_peer(window, target);
    error = peer->lock && !window->locks_all ? window_await_zero(window, &peer->n_open, target)
                                             : MPI_ERR_RMA_SYNC;
    if (!error) {
        window->n_locks--;
        give_back(window, peer);
        error = window_await_zero(window, &peer->n_open, target);
    }
    return window_leave(rank, window, error);
}

/* The rank may use its own memory without an access, so that lock is taken at once. */
EXPORTED int MPI_Win_lock_all(int assertions, MPI_Win handle)
{
    Rank *rank = CALL_ENTER();
    Window *window = window_of(handle);
    if (!window || window->locks_all || window->n_locks || window->started)
        return window_leave(rank, window, MPI_ERR_RMA_SYNC);
    window->locks_all = true;
    window->skips_locks = assertions & MPI_MODE_NOCHECK;
    return window_leave(rank, window, window_admit(window, window_peer(window, window->comm->rank)));
}

static gboolean give_back_each(void *rank, void *peer, void *window)
{
    (void)rank;
    give_back(window, peer);
    return false;
}

EXPORTED int MPI_Win_unlock_all(MPI_Win handle)
{
    Rank *rank = CALL_ENTER();
    Window *window = window_of(handle);
    int error =
        window && window->locks_all ? window_await_zero(window, &window->n_open, -1) : MPI_ERR_RMA_SYNC;
    if (!error) {
        window->locks_all = false;
        g_tree_foreach(window->peers, give_back_each, window);
        error = window_await_zero(window, &window->n_open, -1);
    }
    return window_leave(rank, window, error);
}

/* A NULL `target` is all of them. Programs also flush, with nothing open, while they watch their memory. */
static int flush(Rank *rank, MPI_Win handle, const int *target, bool is_local)
{
    Window *window = window_of(handle);
    int error = check_target(window, target ? *target : 0);
    if (error || (target && *target == MPI_PROC_NULL))
        return window_leave(rank, window, error);
    const Peer *peer = target ? window_peer(window, *target) : NULL;
    if (!window->locks_all && !(peer ? peer->lock : window->n_locks))
        return window_leave(rank, window, MPI_ERR_RMA_SYNC);
    if (window->n_open == 0)
        window_poll(window, false);
    const int *n_open = peer ? &peer->n_open : &window->n_open;
    const int *n_unread = peer ? &peer->n_unread : &window->n_unread;
    return window_leave(rank, window,
                        window_await_zero(window, is_local ? n_unread : n_open, peer ? peer->rank : -1));
}

EXPORTED int MPI_Win_flush(int target, MPI_Win handle)
{
    return flush(CALL_ENTER(), handle, &target, false);
}

EXPORTED int MPI_Win_flush_local(int target, MPI_Win handle)
{
    return flush(CALL_ENTER(), handle, &target, true);
}

EXPORTED int MPI_Win_flush_all(MPI_Win handle)
{
    return flush(CALL_ENTER(), handle, NULL, false);
}

EXPORTED int MPI_Win_flush_local_all(MPI_Win handle)
{
    return flush(CALL_ENTER(), handle, NULL, true);
}

EXPORTED int MPI_Win_sync(MPI_Win handle)
{
    Rank *rank = CALL_ENTER();
    Window *window = window_of(handle);
    if (window)
        window_poll(window, false);
    return window_leave(rank, window, MPI_SUCCESS);
}
