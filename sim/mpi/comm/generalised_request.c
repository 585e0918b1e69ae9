/* Requests for the program's own operations. */
#include "sim/mpi/core/call.h"
#include "sim/mpi/messages/request.h"

typedef struct {
    Request request;
    MPI_Grequest_query_function *query;
    MPI_Grequest_free_function *free;
    MPI_Grequest_cancel_function *cancel;
    void *state;
} Task;

typedef enum { QUERY, FREE, CANCEL } Callback;

/* Crosses to the program's side, in the middle of an MPI call. */
static int call_back(Request *request, Callback callback)
{
    const Task *task = (Task *)request;
    Rank *rank = request->comm->owner;
    const char *call = rank->call;
    int error = MPI_SUCCESS;
    rank_leave(rank);
    if (callback == QUERY && task->query)
        error = task->query(task->state, &request->status);
    else if (callback == FREE && task->free)
        error = task->free(task->state);
    else if (callback == CANCEL && task->cancel)
        error = task->cancel(task->state, request->complete);
    rank_enter(NULL)->call = call;
    return error;
}

static void leave_to_program(Request *request)
{
    (void)request;
}

static void describe(const Request *request, GString *text)
{
    (void)request;
    g_string_append(text, "for its own call of MPI_Grequest_complete");
}

static int collect(Request *request)
{
    return call_back(request, QUERY);
}

static void clear(Request *request)
{
    call_back(request, FREE);
}

/* The program says in the status whether it has worked. */
static bool cancel(Request *request)
{
    call_back(request, CANCEL);
    return false;
}

static const RequestKind task_kind = {leave_to_program, leave_to_program, describe, clear, cancel, collect};

EXPORTED int MPI_Grequest_start(MPI_Grequest_query_function *query, MPI_Grequest_free_function *free_state,
                                MPI_Grequest_cancel_function *cancel_task, void *state, MPI_Request *handle)
{
    Rank *rank = CALL_ENTER();
    if (!handle)
        return call_leave(rank, MPI_COMM_WORLD, MPI_ERR_ARG);
    Task *task = request_new(&task_kind, sizeof *task, comm_of(rank, MPI_COMM_SELF));
    *task = (Task){task->request, query, free_state, cancel_task, state};
    return call_leave(rank, MPI_COMM_WORLD, request_run(&task->request, handle, MPI_STATUS_IGNORE));
}

EXPORTED int MPI_Grequest_complete(MPI_Request handle)
{
    Rank *rank = CALL_ENTER();
    Request *request = request_of(handle);
    if (!request || request->kind != &task_kind || request->complete)
        return call_leave(rank, MPI_COMM_WORLD, MPI_ERR_REQUEST);
    rank_settle(rank);
    request_complete(request, MPI_SUCCESS);
    return call_leave(rank, MPI_COMM_WORLD, MPI_SUCCESS);
}

EXPORTED int MPI_Status_set_cancelled(MPI_Status *status, int is_cancelled)
{
    if (status)
        status->cancelled = is_cancelled != 0;
    return CALL_RESULT(status ? MPI_SUCCESS : MPI_ERR_ARG);
}
