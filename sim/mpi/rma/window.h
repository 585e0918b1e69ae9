/* Windows for one-sided communication. */
#pragma once

#include "sim/mpi/comm/local.h"

typedef struct Window Window;

/* What the members of a window share. A g_rc_box. */
typedef struct {
    char *memory;      /* of a shared window */
    Window *windows[]; /* by rank */
} Members;

typedef struct {
    char *base;
    MPI_Aint size_bytes;
} Region;

/* One rank's dealings with one target. */
typedef struct {
    int rank;
    int n_open;      /* accesses that the target has not answered */
    int n_unread;    /* of those, the ones that still use the program's buffers */
    int lock;        /* the kind of lock that the epoch has on it, or 0 */
    bool holds_lock; /* it was asked for, so it must be given back */
    bool is_started; /* it is in the group of MPI_Win_start */
    int n_posts;     /* that have come from it and await MPI_Win_start */
    GQueue in_order; /* accesses that must take effect as they were issued */
} Peer;

struct Window {
    MPI_Win handle;
    Comm *comm; /* its own, which the program does not see */
    Members *members;
    Region region;
    GArray *attached; /* of Region, in a dynamic window */
    int unit_bytes, flavor;
    MPI_Errhandler errhandler;
    Notes notes;

    /* As an origin. */
    GTree *peers;
    int n_open, n_unread, n_locks;
    bool is_fenced, locks_all, skips_locks;
    GPtrArray *started; /* of Peer; NULL outside an epoch of MPI_Win_start */
    struct WindowWait *wait;
    bool is_polling;

    /* As a target. */
    int n_lock_holders;
    bool is_locked_exclusively;
    GQueue lock_queue;
    bool is_exposed;
    int n_origins_left; /* that have yet to call MPI_Win_complete */
};

/* NULL for a bad handle. */
Window *window_of(MPI_Win handle);

/* Crosses back, raising `error` on the window, which may be NULL. */
int window_leave(Rank *rank, const Window *window, int error);

Peer *window_peer(Window *window, int rank);

/* Block until a counter is 0, or until it is not. `peer` is whom the rank waits for, or negative. They give
 * an error if a connection or a rank fails. */
int window_await_zero(Window *window, const int *counter, int peer);
int window_await_some(Window *window, const int *counter, int peer);

/* A counter of the window has changed. */
void window_wake(Window *window);

/* Takes the time of one look that finds nothing, so that a loop which watches memory advances. */
void window_poll(Window *window, bool is_test);
