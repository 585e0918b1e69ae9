#include "sim/mpi/messages/request.h"

#include "sim/mpi/core/failures.h"
#include "sim/mpi/core/polling.h"
#include "sim/mpi/core/world.h"
#include "sim/mpi/messages/timings.h"
#include "sim/mpi/messages/watchdog.h"

#include <math.h>
#include <mpi-ext.h>

enum { REQUEST_MAGIC = 0x52657175 };

typedef struct {
    Request *const *requests;
    int count;
    double since_s;
} RequestList;

static int peer_of(const Request *request)
{
    return request->kind->peer ? request->kind->peer(request) : PEER_EVERY_MEMBER;
}

static int find_trouble(const Request *request)
{
    return request->kind->outlives_failures ? MPI_SUCCESS : failures_check(request->comm, peer_of(request));
}

static void start_now(Rank *rank, Action *action)
{
    (void)rank;
    Request *request = OWNER_OF(action, Request, start);
    request->started_s = world_now_s();
    int error = G_UNLIKELY(failures_matter) ? find_trouble(request) : MPI_SUCCESS;
    if (error && error != MPI_ERR_PROC_FAILED_PENDING)
        request_complete(request, error);
    else
        request->kind->start(request);
}

static void finish_now(Timer *timer)
{
    Request *request = OWNER_OF(timer, Request, finish);
    request_complete(request, request->status.MPI_ERROR);
}

void *request_new(const RequestKind *kind, size_t size_bytes, Comm *comm)
{
    /* Not calloc, which passes by the allocator's cache. */
    Request *request = g_malloc(size_bytes);
    memset(request + 1, 0, size_bytes - sizeof *request);
    *request = (Request){REQUEST_MAGIC,          .kind = kind,
                         .comm = comm_ref(comm), .call = comm->owner->call,
                         .start = {start_now},   .finish = {finish_now}};
    return request;
}

void request_free(Request *request)
{
    if (request->active && !request->complete) {
        request->orphan = true;
        return;
    }
    if (request->kind->clear)
        request->kind->clear(request);
    comm_unref(request->comm);
    request->magic = 0;
    g_free(request);
}

Request *request_of(MPI_Request handle)
{
    Request *request = (Request *)handle;
    return request && request->magic == REQUEST_MAGIC ? request : NULL;
}

void status_set_empty(MPI_Status *status)
{
    if (status)
        *status = (MPI_Status){.MPI_SOURCE = MPI_ANY_SOURCE, .MPI_TAG = MPI_ANY_TAG};
}

void request_start(Request *request)
{
    Rank *rank = request->comm->owner;
    request->active = true;
    request->complete = false;
    request->started_s = INFINITY;
    request->step = rank->step;
    status_set_empty(&request->status);
    polling_reset(rank);
    rank_defer(rank, &request->start);
}

void request_complete(Request *request, int error)
{
    request->complete = true;
    request->in_doubt = false;
    request->status.MPI_ERROR = error;
    if (G_UNLIKELY(world.runtime->timings == TIMINGS_FULL))
        timings_trace(request);
    if (request->awaited)
        rank_signal(request->comm->owner);
    if (request->orphan)
        request_free(request);
}

void request_complete_when_free(Request *request, int error)
{
    double free_s = transport_occupy(world.transport, request->comm->owner->index, 0);
    if (free_s <= world_now_s()) {
        request_complete(request, error);
        return;
    }
    request->status.MPI_ERROR = error;
    events_set(world.events, &request->finish, free_s);
}

static bool is_open(const Request *request)
{
    return request && request->active && !request->complete;
}

static void describe_list(const void *subject, GString *text)
{
    const RequestList *list = subject;
    for (int i = 0; i < list->count; i++) {
        if (is_open(list->requests[i])) {
            list->requests[i]->kind->describe(list->requests[i], text);
            return;
        }
    }
}

/* Returns how many are complete. */
static int mark_awaited(Request *const *requests, int count, bool awaited)
{
    int n_complete = 0;
    for (int i = 0; i < count; i++) {
        if (!requests[i] || !requests[i]->active)
            continue;
        requests[i]->awaited = awaited;
        n_complete += requests[i]->complete;
    }
    return n_complete;
}

static void give_up(Request *request, int error)
{
    events_cancel(world.events, &request->finish);
    request->kind->withdraw(request);
    request_complete(request, error);
}

static void fail_if_cut_off(Rank *rank, Request *const *requests, int count)
{
    for (int i = 0; rank->cut_off && i < count; i++)
        if (is_open(requests[i]))
            give_up(requests[i], MPI_ERR_OTHER);
}

bool request_is_troubled(const Request *request)
{
    if (!request || !request->active)
        return false;
    int error = request->status.MPI_ERROR;
    return request->complete ? error == MPI_ERR_PROC_FAILED || error == MPI_ERR_REVOKED : request->in_doubt;
}

/* As in Open MPI, it is a wait or a test that finds a request doomed. True if any is troubled. */
static bool fail_if_doomed(Request *const *requests, int count, bool may_doubt)
{
    bool any_troubled = false;
    for (int i = 0; i < count; i++) {
        Request *request = requests[i];
        if (is_open(request) && !timer_is_set(&request->finish)) {
            int error = find_trouble(request);
            request->in_doubt = error == MPI_ERR_PROC_FAILED_PENDING;
            if (error && !(request->in_doubt && may_doubt))
                give_up(request, request->in_doubt ? MPI_ERR_PROC_FAILED : error);
        }
        any_troubled |= request_is_troubled(request);
    }
    return any_troubled;
}

/* A collective is timed from its start. A message may be asked for long before it is needed, so only the wait
 * for it is; and no sender owes a message to a wildcard. */
static double waiting_since_s(const Rank *rank)
{
    if (rank->awaited.describe != describe_list)
        return INFINITY;
    const RequestList *list = rank->awaited.subject;
    double since_s = INFINITY;
    for (int i = 0; i < list->count; i++) {
        const Request *request = list->requests[i];
        if (!is_open(request) || peer_of(request) == MPI_ANY_SOURCE)
            continue;
        double began_s = rank->first_action ? world_now_s() : MAX(list->since_s, rank->work_ended_s);
        since_s = MIN(since_s, request->kind->peer ? began_s : MIN(request->started_s, world_now_s()));
    }
    return since_s;
}

static Awaited await_list(const RequestList *list, bool is_watched)
{
    if (is_watched && !isnan(world.recovery->watchdog_s))
        watchdog_arm(waiting_since_s);
    return (Awaited){describe_list, list, .heeds_failures = true};
}

/* Returns how many are complete. */
static int block_on(Rank *rank, const RequestList *list, int n_needed)
{
    int n_missing = n_needed - mark_awaited(list->requests, list->count, true);
    rank_block(rank, rank->cut_off ? 0 : n_missing, await_list(list, n_missing > 0));
    fail_if_cut_off(rank, list->requests, list->count);
    return mark_awaited(list->requests, list->count, false);
}

static bool wait_for(Rank *rank, const RequestList *list, int n_needed, bool heeds_trouble)
{
    int n_complete = block_on(rank, list, failures_matter ? 0 : n_needed);
    while (G_UNLIKELY(failures_matter)) {
        bool any_troubled = fail_if_doomed(list->requests, list->count, heeds_trouble);
        n_complete = mark_awaited(list->requests, list->count, false);
        if (n_complete >= n_needed || (any_troubled && heeds_trouble) || rank->cut_off)
            break;
        block_on(rank, list, n_needed);
    }
    return n_complete >= n_needed;
}

void requests_await(Rank *rank, Request *const *requests, int count, int n_needed)
{
    wait_for(rank, &(RequestList){requests, count, world_now_s()}, n_needed, false);
}

bool requests_watch(Rank *rank, Request *const *requests, int count, int n_needed)
{
    return wait_for(rank, &(RequestList){requests, count, world_now_s()}, n_needed, true);
}

static bool any_open_collective(Request *const *requests, int count)
{
    for (int i = 0; i < count; i++)
        if (is_open(requests[i]) && !requests[i]->kind->peer)
            return true;
    return false;
}

bool requests_poll(Rank *rank, Request *const *requests, int count, int n_needed)
{
    requests_watch(rank, requests, count, 0);
    if (mark_awaited(requests, count, true) < n_needed)
        polling_miss(
            rank, POLL_TEST,
            await_list(&(RequestList){requests, count, world_now_s()}, any_open_collective(requests, count)));
    bool found = mark_awaited(requests, count, false) >= n_needed;
    if (found && n_needed)
        polling_reset(rank);
    return found;
}

int request_collect(Request *request, MPI_Status *status)
{
    Rank *rank = request->comm->owner;
    int error = request->kind->collect ? request->kind->collect(request) : request->status.MPI_ERROR;
    rank->step = MAX(rank->step, request->step);
    if (G_UNLIKELY(request_is_troubled(request)))
        failures_explain(request->comm, error, peer_of(request));
    if (error == MPI_ERR_OTHER)
        rank->cut_off = false;
    if (status) {
        int untouched = status->MPI_ERROR;
        *status = request->status;
        status->MPI_ERROR = untouched;
    }
    request->active = false;
    if (!request->persistent)
        request_free(request);
    return error;
}

int request_run(Request *request, MPI_Request *handle, MPI_Status *status)
{
    if (handle)
        *handle = (MPI_Request)request;
    request->is_blocking = !handle;
    if (!request->persistent)
        request_start(request);
    if (handle)
        return MPI_SUCCESS;
    requests_await(request->comm->owner, &request, 1, 1);
    return request_collect(request, status);
}
