#include "sim/mpi/comm/conference.h"

#include "sim/mpi/core/ending.h"

static _Noreturn void abort_for_mismatch(const Conference *conference)
{
    Rank *rank = conference->request->comm->owner;
    ending_abort(rank, g_strdup_printf("called %s where other ranks called another collective", rank->call));
}

void *conference_open(Conference *conference, Comm *comm, size_t told_bytes, size_t shared_bytes,
                      GDestroyNotify release)
{
    conference->request = collective_gathering_new(comm, told_bytes, &conference->meeting);
    Meeting *meeting = conference->meeting;
    if (!meeting->shared) {
        meeting->shared = g_rc_box_alloc0(shared_bytes);
        meeting->free_shared = release;
    }
    if (meeting->free_shared != release)
        abort_for_mismatch(conference);
    return meeting->shared;
}

bool conference_hold(Conference *conference)
{
    Request *request = conference->request;
    request_start(request);
    requests_await(request->comm->owner, &request, 1, 1);
    if (request->status.MPI_ERROR == MPI_SUCCESS && conference->meeting->mismatched)
        abort_for_mismatch(conference);
    return request->status.MPI_ERROR == MPI_SUCCESS;
}

int conference_close(Conference *conference)
{
    return request_collect(conference->request, MPI_STATUS_IGNORE);
}
