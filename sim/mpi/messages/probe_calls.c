/* Probes, matched or not, and the receives that follow matched ones. */
#include "sim/mpi/core/call.h"
#include "sim/mpi/core/failures.h"
#include "sim/mpi/core/polling.h"
#include "sim/mpi/messages/point_to_point.h"

#include <mpi-ext.h>

typedef struct {
    Comm *comm;
    Envelope wanted;
    Message *message;
} Probe;

static void describe(const void *subject, GString *text)
{
    const Probe *probe = subject;
    describe_peer(probe->comm, probe->wanted.source, probe->wanted.tag, text);
}

/* Gives the error that ends the search, if one does. */
static int peek(Rank *rank, Probe *probe, int source)
{
    int error = failures_check(probe->comm, source);
    probe->message = error == MPI_ERR_REVOKED ? NULL : mail_peek(rank, probe->wanted);
    if (probe->message)
        return MPI_SUCCESS;
    if (error) {
        error = error == MPI_ERR_REVOKED ? error : MPI_ERR_PROC_FAILED;
        failures_explain(probe->comm, error, source);
    } else if (rank->cut_off) {
        rank->cut_off = false;
        error = MPI_ERR_OTHER;
    }
    return error;
}

static int look(Rank *rank, Probe *probe, int source, bool waits)
{
    rank_settle(rank);
    Awaited awaited = {describe, probe, .heeds_failures = true};
    int error;
    for (bool again = true; !(error = peek(rank, probe, source)) && !probe->message && again; again = waits) {
        rank->wakes_on_mail = true;
        if (waits)
            rank_block(rank, 1, awaited);
        else
            polling_miss(rank, POLL_PROBE, awaited);
        rank->wakes_on_mail = false;
    }
    return error;
}

/* With a NULL `flag` it waits; with a `claim` it is a matched probe. */
static int probe_for(Rank *rank, int source, int tag, MPI_Comm comm, int *flag, MPI_Message *claim,
                     MPI_Status *status)
{
    Probe probe = {comm_of(rank, comm)};
    int error = receive_envelope(probe.comm, TRAFFIC_PROGRAM, source, tag, &probe.wanted);
    if (error)
        return call_leave(rank, comm, error);
    if (source == MPI_PROC_NULL) {
        status_set_message(status, (Envelope){.source = MPI_PROC_NULL, .tag = MPI_ANY_TAG}, 0);
        if (claim)
            *claim = MPI_MESSAGE_NO_PROC;
    } else {
        error = look(rank, &probe, source, !flag);
    }
    if (flag)
        *flag = probe.message || source == MPI_PROC_NULL;
    if (probe.message) {
        polling_reset(rank);
        status_set_message(status, mail_envelope(probe.message), mail_size_bytes(probe.message));
    }
    if (probe.message && claim) {
        mail_claim(probe.message);
        comm_ref(probe.comm);
        *claim = g_memdup2(&probe, sizeof probe);
    }
    return call_leave(rank, comm, error);
}

EXPORTED int MPI_Probe(int source, int tag, MPI_Comm comm, MPI_Status *status)
{
    return probe_for(CALL_ENTER(), source, tag, comm, NULL, NULL, status);
}

EXPORTED int MPI_Iprobe(int source, int tag, MPI_Comm comm, int *flag, MPI_Status *status)
{
    return probe_for(CALL_ENTER(), source, tag, comm, flag, NULL, status);
}

EXPORTED int MPI_Mprobe(int source, int tag, MPI_Comm comm, MPI_Message *message, MPI_Status *status)
{
    return probe_for(CALL_ENTER(), source, tag, comm, NULL, message, status);
}

EXPORTED int MPI_Improbe(int source, int tag, MPI_Comm comm, int *flag, MPI_Message *message,
                         MPI_Status *status)
{
    return probe_for(CALL_ENTER(), source, tag, comm, flag, message, status);
}

static int receive_claimed(Rank *rank, PointToPoint arguments, MPI_Message *claim, MPI_Request *handle,
                           MPI_Status *status)
{
    if (!claim || *claim == MPI_MESSAGE_NULL)
        return call_leave(rank, MPI_COMM_WORLD, MPI_ERR_REQUEST);
    Probe *probe = *claim == MPI_MESSAGE_NO_PROC ? NULL : (Probe *)*claim;
    Comm *comm = probe ? probe->comm : comm_of(rank, MPI_COMM_WORLD);
    MPI_Comm blamed = comm->handle;
    arguments.peer = probe ? mail_envelope(probe->message).source : MPI_PROC_NULL;
    Request *request;
    int error = receive_request_new(comm, TRAFFIC_PROGRAM, &arguments, &request);
    if (error)
        return call_leave(rank, blamed, error);
    if (probe) {
        receive_request_bind(request, probe->message);
        comm_unref(comm);
        g_free(probe);
    }
    *claim = MPI_MESSAGE_NULL;
    return call_leave(rank, blamed, request_run(request, handle, status));
}

EXPORTED int MPI_Mrecv(void *buffer, int count, MPI_Datatype type, MPI_Message *message, MPI_Status *status)
{
    return receive_claimed(CALL_ENTER(), (PointToPoint){buffer, count, type}, message, NULL, status);
}

EXPORTED int MPI_Imrecv(void *buffer, int count, MPI_Datatype type, MPI_Message *message,
                        MPI_Request *request)
{
    return receive_claimed(CALL_ENTER(), (PointToPoint){buffer, count, type}, message, request, NULL);
}
