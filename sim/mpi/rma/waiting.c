/* A rank waits for the other members of a window. Each wait is a request, so that failures end it. */
#include "sim/mpi/core/failures.h"
#include "sim/mpi/core/polling.h"
#include "sim/mpi/messages/point_to_point.h"
#include "sim/mpi/rma/window.h"

typedef struct WindowWait {
    Request request;
    Window *window;
    const int *counter;
    bool wants_zero;
    int peer;
} WindowWait;

static gboolean find_busy_peer(void *rank, void *peer, void *found)
{
    if (((const Peer *)peer)->n_open == 0)
        return false;
    *(int *)found = GPOINTER_TO_INT(rank);
    return true;
}

static void describe_window(const void *subject, GString *text)
{
    const Window *window = subject;
    int peer = window->wait ? window->wait->peer : -1;
    if (peer < 0)
        g_tree_foreach(window->peers, find_busy_peer, &peer);
    if (peer >= 0)
        describe_peer(window->comm, peer, -1, text);
    else
        g_string_append(text, "for accesses to its window");
}

static void describe(const Request *request, GString *text)
{
    describe_window(((const WindowWait *)request)->window, text);
}

static void start(Request *request)
{
    WindowWait *wait = (WindowWait *)request;
    wait->window->wait = wait;
    window_wake(wait->window);
}

static void withdraw(Request *request)
{
    ((WindowWait *)request)->window->wait = NULL;
}

static int peer_of(const Request *request)
{
    int peer = ((const WindowWait *)request)->peer;
    return peer < 0 ? PEER_EVERY_MEMBER : peer;
}

static int await(Window *window, const int *counter, bool wants_zero, int peer)
{
    static const RequestKind kind = {start, withdraw, describe, .peer = peer_of};
    WindowWait *wait = request_new(&kind, sizeof *wait, window->comm);
    *wait = (WindowWait){wait->request, window, counter, wants_zero, peer};
    return request_run(&wait->request, NULL, MPI_STATUS_IGNORE);
}

int window_await_zero(Window *window, const int *counter, int peer)
{
    return await(window, counter, true, peer);
}

int window_await_some(Window *window, const int *counter, int peer)
{
    return await(window, counter, false, peer);
}

void window_wake(Window *window)
{
    WindowWait *wait = window->wait;
    if (wait && (*wait->counter == 0) == wait->wants_zero) {
        window->wait = NULL;
        request_complete(&wait->request, MPI_SUCCESS);
    }
    if (window->is_polling)
        rank_interrupt(window->comm->owner);
}

void window_poll(Window *window, bool is_test)
{
    Rank *rank = window->comm->owner;
    rank_settle(rank);
    window->is_polling = true;
    polling_miss(rank, is_test ? POLL_TEST : POLL_PROBE, (Awaited){describe_window, window});
    window->is_polling = false;
}
