#include "sim/mpi/messages/request.h"

#include "sim/mpi/core/polling.h"
#include "sim/mpi/core/world.h"

enum { REQUEST_MAGIC = 0x52657175 };

typedef struct {
    Request *const *requests;
    int count;
} RequestList;

static void start_now(Rank *rank, Action *action)
{
    (void)rank;
    Request *request = OWNER_OF(action, Request, start);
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
    request->step = rank->step;
    status_set_empty(&request->status);
    polling_reset(rank);
    rank_defer(rank, &request->start);
}

void request_complete(Request *request, int error)
{
    request->complete = true;
    request->status.MPI_ERROR = error;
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

static void fail_if_cut_off(Rank *rank, Request *const *requests, int count)
{
    for (int i = 0; rank->cut_off && i < count; i++) {
        if (!is_open(requests[i]))
            continue;
        events_cancel(world.events, &requests[i]->finish);
        requests[i]->kind->withdraw(requests[i]);
        request_complete(requests[i], MPI_ERR_OTHER);
    }
}

void requests_await(Rank *rank, Request *const *requests, int count, int n_needed)
{
    RequestList list = {requests, count};
    int n_missing = n_needed - mark_awaited(requests, count, true);
    rank_block(rank, rank->cut_off ? 0 : n_missing, (Awaited){describe_list, &list});
    mark_awaited(requests, count, false);
    fail_if_cut_off(rank, requests, count);
}

bool requests_poll(Rank *rank, Request *const *requests, int count, int n_needed)
{
    requests_await(rank, requests, count, 0);
    if (mark_awaited(requests, count, true) < n_needed)
        polling_miss(rank, POLL_TEST, (Awaited){describe_list, &(RequestList){requests, count}});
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
    if (!request->persistent)
        request_start(request);
    if (handle)
        return MPI_SUCCESS;
    requests_await(request->comm->owner, &request, 1, 1);
    return request_collect(request, status);
}
