/* The Wait and Test families, and what else a program does with a request. */
#include "sim/mpi/core/call.h"
#include "sim/mpi/core/failures.h"
#include "sim/mpi/core/world.h"
#include "sim/mpi/messages/request.h"

#include <mpi-ext.h>

typedef enum { WAIT, TEST } Patience;

/* One call's view of an array of handles. */
typedef struct {
    Rank *rank;
    MPI_Request *handles;
    int count, n_active;
    MPI_Comm blamed;
} Batch;

static Request *active_at(const Batch *batch, int index)
{
    Request *request = (Request *)batch->handles[index];
    return request && request->active ? request : NULL;
}

static int open_batch(Batch *batch, Rank *rank, int count, MPI_Request *handles)
{
    *batch = (Batch){rank, handles, count, .blamed = MPI_COMM_WORLD};
    if (count < 0)
        return MPI_ERR_COUNT;
    if (count && !handles)
        return MPI_ERR_REQUEST;
    for (int i = 0; i < count; i++) {
        if (handles[i] && !request_of(handles[i]))
            return MPI_ERR_REQUEST;
        batch->n_active += active_at(batch, i) != NULL;
    }
    return MPI_SUCCESS;
}

static bool reach(const Batch *batch, Patience patience, int n_needed)
{
    Request *const *requests = (Request *const *)batch->handles;
    n_needed = MIN(n_needed, batch->n_active);
    if (patience == TEST)
        return requests_poll(batch->rank, requests, batch->count, n_needed);
    return requests_watch(batch->rank, requests, batch->count, n_needed);
}

static bool any_troubled(const Batch *batch)
{
    for (int i = 0; failures_matter && i < batch->count; i++)
        if (request_is_troubled(active_at(batch, i)))
            return true;
    return false;
}

/* The first that is complete or, failing that, in doubt. */
static int find_first(const Batch *batch)
{
    int in_doubt = MPI_UNDEFINED;
    for (int i = 0; i < batch->count; i++) {
        const Request *request = active_at(batch, i);
        if (request && request->complete)
            return i;
        if (request && request->in_doubt && in_doubt == MPI_UNDEFINED)
            in_doubt = i;
    }
    return in_doubt;
}

/* The request stays active. */
static int report_open(Batch *batch, const Request *request)
{
    if (!request->in_doubt)
        return MPI_ERR_PENDING;
    batch->blamed = request->comm->handle;
    failures_explain(request->comm, MPI_ERR_PROC_FAILED_PENDING, MPI_ANY_SOURCE);
    return MPI_ERR_PROC_FAILED_PENDING;
}

static int collect(Batch *batch, int index, MPI_Status *status)
{
    Request *request = active_at(batch, index);
    if (!request) {
        status_set_empty(status);
        return MPI_SUCCESS;
    }
    if (!request->complete)
        return report_open(batch, request);
    MPI_Comm comm = request->comm->handle;
    if (!request->persistent)
        batch->handles[index] = MPI_REQUEST_NULL;
    int error = request_collect(request, status);
    if (error != MPI_SUCCESS)
        batch->blamed = comm;
    return error;
}

/* For the calls that report each request's error in its status. */
static bool collect_among(Batch *batch, int index, MPI_Status *statuses, int place)
{
    int error = collect(batch, index, statuses ? &statuses[place] : NULL);
    if (statuses)
        statuses[place].MPI_ERROR = error;
    return error != MPI_SUCCESS;
}

static int complete_any(Rank *rank, Patience patience, int count, MPI_Request *handles, int *index, int *flag,
                        MPI_Status *status)
{
    Batch batch;
    int error = index && flag ? open_batch(&batch, rank, count, handles) : MPI_ERR_ARG;
    if (error)
        return call_leave(rank, MPI_COMM_WORLD, error);
    *flag = reach(&batch, patience, 1);
    *index = find_first(&batch);
    if (*index != MPI_UNDEFINED)
        error = collect(&batch, *index, status);
    else if (*flag)
        status_set_empty(status);
    return call_leave(rank, batch.blamed, error);
}

static int complete_all(Rank *rank, Patience patience, int count, MPI_Request *handles, int *flag,
                        MPI_Status *statuses)
{
    Batch batch;
    int error = flag ? open_batch(&batch, rank, count, handles) : MPI_ERR_ARG;
    if (error)
        return call_leave(rank, MPI_COMM_WORLD, error);
    *flag = reach(&batch, patience, count);
    bool reports = *flag || any_troubled(&batch);
    for (int i = 0; reports && i < count; i++)
        if (collect_among(&batch, i, statuses, i))
            error = MPI_ERR_IN_STATUS;
    return call_leave(rank, batch.blamed, error);
}

static int complete_some(Rank *rank, Patience patience, int count, MPI_Request *handles, int *n_done,
                         int *indices, MPI_Status *statuses)
{
    Batch batch;
    int error = n_done ? open_batch(&batch, rank, count, handles) : MPI_ERR_ARG;
    if (error)
        return call_leave(rank, MPI_COMM_WORLD, error);
    reach(&batch, patience, 1);
    *n_done = batch.n_active ? 0 : MPI_UNDEFINED;
    for (int i = 0; i < count; i++) {
        if (!active_at(&batch, i) || !(active_at(&batch, i)->complete || active_at(&batch, i)->in_doubt))
            continue;
        indices[*n_done] = i;
        if (collect_among(&batch, i, statuses, (*n_done)++))
            error = MPI_ERR_IN_STATUS;
    }
    return call_leave(rank, batch.blamed, error);
}

EXPORTED int MPI_Wait(MPI_Request *request, MPI_Status *status)
{
    return complete_any(CALL_ENTER(), WAIT, 1, request, &(int){0}, &(int){0}, status);
}

EXPORTED int MPI_Test(MPI_Request *request, int *flag, MPI_Status *status)
{
    return complete_any(CALL_ENTER(), TEST, 1, request, &(int){0}, flag, status);
}

EXPORTED int MPI_Waitany(int count, MPI_Request requests[], int *index, MPI_Status *status)
{
    return complete_any(CALL_ENTER(), WAIT, count, requests, index, &(int){0}, status);
}

EXPORTED int MPI_Testany(int count, MPI_Request requests[], int *index, int *flag, MPI_Status *status)
{
    return complete_any(CALL_ENTER(), TEST, count, requests, index, flag, status);
}

EXPORTED int MPI_Waitall(int count, MPI_Request requests[], MPI_Status statuses[])
{
    return complete_all(CALL_ENTER(), WAIT, count, requests, &(int){0}, statuses);
}

EXPORTED int MPI_Testall(int count, MPI_Request *requests, int *flag, MPI_Status *statuses)
{
    return complete_all(CALL_ENTER(), TEST, count, requests, flag, statuses);
}

EXPORTED int MPI_Waitsome(int count, MPI_Request requests[], int *n_done, int *indices, MPI_Status statuses[])
{
    return complete_some(CALL_ENTER(), WAIT, count, requests, n_done, indices, statuses);
}

EXPORTED int MPI_Testsome(int count, MPI_Request requests[], int *n_done, int *indices, MPI_Status statuses[])
{
    return complete_some(CALL_ENTER(), TEST, count, requests, n_done, indices, statuses);
}

EXPORTED int MPI_Request_get_status(MPI_Request handle, int *flag, MPI_Status *status)
{
    Rank *rank = CALL_ENTER();
    Batch batch;
    int error = flag ? open_batch(&batch, rank, 1, &handle) : MPI_ERR_ARG;
    if (error)
        return call_leave(rank, MPI_COMM_WORLD, error);
    *flag = reach(&batch, TEST, 1);
    Request *request = active_at(&batch, 0);
    if (!request)
        status_set_empty(status);
    if (request && *flag && request->kind->collect)
        request->kind->collect(request);
    if (request && *flag && status)
        *status = request->status;
    return call_leave(rank, MPI_COMM_WORLD, MPI_SUCCESS);
}

static int start_all(Rank *rank, int count, MPI_Request *handles)
{
    for (int i = 0; i < count; i++) {
        Request *request = handles ? request_of(handles[i]) : NULL;
        if (!request || !request->persistent || request->active)
            return call_leave(rank, MPI_COMM_WORLD, MPI_ERR_REQUEST);
        request_start(request);
    }
    return call_leave(rank, MPI_COMM_WORLD, MPI_SUCCESS);
}

EXPORTED int MPI_Start(MPI_Request *request)
{
    return start_all(CALL_ENTER(), 1, request);
}

EXPORTED int MPI_Startall(int count, MPI_Request *requests)
{
    return start_all(CALL_ENTER(), count, requests);
}

EXPORTED int MPI_Request_free(MPI_Request *handle)
{
    Rank *rank = CALL_ENTER();
    Request *request = handle ? request_of(*handle) : NULL;
    if (request) {
        request_free(request);
        *handle = MPI_REQUEST_NULL;
    }
    return call_leave(rank, MPI_COMM_WORLD, request ? MPI_SUCCESS : MPI_ERR_REQUEST);
}

EXPORTED int MPI_Cancel(MPI_Request *handle)
{
    Rank *rank = CALL_ENTER();
    Request *request = handle ? request_of(*handle) : NULL;
    rank_settle(rank);
    if (request && request->active && request->kind->cancel && request->kind->cancel(request)) {
        events_cancel(world.events, &request->finish);
        request->status.cancelled = true;
        request_complete(request, MPI_SUCCESS);
    }
    return call_leave(rank, MPI_COMM_WORLD, request ? MPI_SUCCESS : MPI_ERR_REQUEST);
}

EXPORTED int MPI_Test_cancelled(const MPI_Status *status, int *flag)
{
    if (status && flag)
        *flag = status->cancelled;
    return CALL_RESULT(status && flag ? MPI_SUCCESS : MPI_ERR_ARG);
}
