/* The functions of mpi-ext.h. */
#include "sim/mpi/comm/group.h"
#include "sim/mpi/core/call.h"
#include "sim/mpi/core/failures.h"
#include "sim/mpi/core/polling.h"
#include "sim/mpi/ulfm/agreement.h"
#include "sim/mpi/ulfm/revocation.h"

#include <mpi-ext.h>

/* Also brings the rank up to its own time, since what it knows depends on that. */
static int open_comm(Rank *rank, MPI_Comm handle, const void *result, Comm **comm)
{
    *comm = comm_of(rank, handle);
    rank_settle(rank);
    return !*comm ? MPI_ERR_COMM : result ? MPI_SUCCESS : MPI_ERR_ARG;
}

static MemberHealth *own_health(const Comm *comm)
{
    return &failures_of(comm->team)->members[comm->rank];
}

/* A program may loop on a query alone, so time must pass in it. */
static void poll_for_news(Rank *rank)
{
    polling_miss(rank, POLL_PROBE, (Awaited){.heeds_failures = true});
}

EXPORTED int MPIX_Comm_revoke(MPI_Comm handle)
{
    Rank *rank = CALL_ENTER();
    Comm *comm;
    int error = open_comm(rank, handle, handle, &comm);
    if (!error)
        revocation_start(comm);
    return call_leave(rank, handle, error);
}

EXPORTED int MPIX_Comm_is_revoked(MPI_Comm handle, int *flag)
{
    Rank *rank = CALL_ENTER();
    Comm *comm;
    int error = open_comm(rank, handle, flag, &comm);
    if (!error && !own_health(comm)->revoked)
        poll_for_news(rank);
    if (!error)
        *flag = own_health(comm)->revoked;
    return call_leave(rank, handle, error);
}

EXPORTED int MPIX_Comm_shrink(MPI_Comm handle, MPI_Comm *survivors)
{
    Rank *rank = CALL_ENTER();
    Comm *comm;
    int error = open_comm(rank, handle, survivors, &comm);
    return call_leave(rank, handle,
                      error ? error : request_run(agreement_on_survivors(comm, survivors), NULL, NULL));
}

static int agree(Rank *rank, MPI_Comm handle, int *flag, MPI_Request *request)
{
    Comm *comm;
    int error = open_comm(rank, handle, flag, &comm);
    return call_leave(rank, handle,
                      error ? error : request_run(agreement_on_flag(comm, flag), request, NULL));
}

EXPORTED int MPIX_Comm_agree(MPI_Comm handle, int *flag)
{
    return agree(CALL_ENTER(), handle, flag, NULL);
}

EXPORTED int MPIX_Comm_iagree(MPI_Comm handle, int *flag, MPI_Request *request)
{
    return agree(CALL_ENTER(), handle, request ? flag : NULL, request);
}

static int acknowledge(Rank *rank, MPI_Comm handle, int n_wanted, int *n_acknowledged)
{
    Comm *comm;
    int error = open_comm(rank, handle, n_wanted >= 0 ? n_acknowledged : NULL, &comm);
    if (!error) {
        MemberHealth *own = own_health(comm);
        int n_failed = (int)failures_of(comm->team)->failed->len;
        *n_acknowledged = own->n_acknowledged = CLAMP(n_wanted, own->n_acknowledged, n_failed);
    }
    return call_leave(rank, handle, error);
}

EXPORTED int MPIX_Comm_ack_failed(MPI_Comm handle, int n_to_acknowledge, int *n_acknowledged)
{
    return acknowledge(CALL_ENTER(), handle, n_to_acknowledge, n_acknowledged);
}

EXPORTED int MPIX_Comm_failure_ack(MPI_Comm handle)
{
    return acknowledge(CALL_ENTER(), handle, G_MAXINT, &(int){0});
}

static int get_failed(Rank *rank, MPI_Comm handle, bool only_acknowledged, MPI_Group *group)
{
    Comm *comm;
    int error = open_comm(rank, handle, group, &comm);
    if (error)
        return call_leave(rank, handle, error);
    if (!only_acknowledged)
        poll_for_news(rank);
    const GArray *failed = failures_of(comm->team)->failed;
    int count = only_acknowledged ? own_health(comm)->n_acknowledged : (int)failed->len;
    int *members = g_new(int, count);
    for (int i = 0; i < count; i++)
        members[i] = comm->team->members[g_array_index(failed, int, i)];
    *group = group_new(members, count);
    return call_leave(rank, handle, MPI_SUCCESS);
}

EXPORTED int MPIX_Comm_get_failed(MPI_Comm handle, MPI_Group *failed)
{
    return get_failed(CALL_ENTER(), handle, false, failed);
}

EXPORTED int MPIX_Comm_failure_get_acked(MPI_Comm handle, MPI_Group *failed)
{
    return get_failed(CALL_ENTER(), handle, true, failed);
}
