/* Every send and receive of MPI. A ready send is a standard one, as in Open MPI. */
#include "sim/mpi/core/call.h"
#include "sim/mpi/messages/interceptor.h"

typedef enum { BLOCKING, IMMEDIATE, PERSISTENT } Form;

static int run(Rank *rank, MPI_Comm comm, Form form, Request *request, MPI_Request *handle,
               MPI_Status *status)
{
    if (form != BLOCKING && !handle) {
        request_free(request);
        return call_leave(rank, comm, MPI_ERR_REQUEST);
    }
    request->persistent = form == PERSISTENT;
    return call_leave(rank, comm, request_run(request, handle, status));
}

static int make_send(Rank *rank, MPI_Comm comm, const PointToPoint *arguments, SendMode mode, bool apart,
                     Request **out)
{
    if (G_UNLIKELY(interceptor))
        return interceptor->send(rank, comm, *arguments, mode, apart, out);
    return send_request_new(comm_of(rank, comm), TRAFFIC_PROGRAM, arguments, mode, apart, out);
}

static int make_receive(Rank *rank, MPI_Comm comm, const PointToPoint *arguments, Request **out)
{
    if (G_UNLIKELY(interceptor))
        return interceptor->receive(rank, comm, *arguments, out);
    return receive_request_new(comm_of(rank, comm), TRAFFIC_PROGRAM, arguments, out);
}

static int send_as(Rank *rank, Form form, SendMode mode, PointToPoint arguments, MPI_Comm comm,
                   MPI_Request *handle)
{
    Request *request;
    int error = make_send(rank, comm, &arguments, mode, false, &request);
    return error ? call_leave(rank, comm, error) : run(rank, comm, form, request, handle, NULL);
}

static int receive_as(Rank *rank, Form form, PointToPoint arguments, MPI_Comm comm, MPI_Request *handle,
                      MPI_Status *status)
{
    Request *request;
    int error = make_receive(rank, comm, &arguments, &request);
    return error ? call_leave(rank, comm, error) : run(rank, comm, form, request, handle, status);
}

/* The three forms of one send mode. */
#define SEND_CALLS(blocking, immediate, persistent, mode)                                                    \
    EXPORTED int blocking(const void *buffer, int count, MPI_Datatype type, int peer, int tag,               \
                          MPI_Comm comm)                                                                     \
    {                                                                                                        \
        return send_as(CALL_ENTER(), BLOCKING, mode, (PointToPoint){buffer, count, type, peer, tag}, comm,   \
                       NULL);                                                                                \
    }                                                                                                        \
    EXPORTED int immediate(const void *buffer, int count, MPI_Datatype type, int peer, int tag,              \
                           MPI_Comm comm, MPI_Request *request)                                              \
    {                                                                                                        \
        return send_as(CALL_ENTER(), IMMEDIATE, mode, (PointToPoint){buffer, count, type, peer, tag}, comm,  \
                       request);                                                                             \
    }                                                                                                        \
    EXPORTED int persistent(const void *buffer, int count, MPI_Datatype type, int peer, int tag,             \
                            MPI_Comm comm, MPI_Request *request)                                             \
    {                                                                                                        \
        return send_as(CALL_ENTER(), PERSISTENT, mode, (PointToPoint){buffer, count, type, peer, tag}, comm, \
                       request);                                                                             \
    }

SEND_CALLS(MPI_Send, MPI_Isend, MPI_Send_init, SEND_STANDARD)
SEND_CALLS(MPI_Rsend, MPI_Irsend, MPI_Rsend_init, SEND_STANDARD)
SEND_CALLS(MPI_Ssend, MPI_Issend, MPI_Ssend_init, SEND_SYNCHRONOUS)
SEND_CALLS(MPI_Bsend, MPI_Ibsend, MPI_Bsend_init, SEND_BUFFERED)

EXPORTED int MPI_Recv(void *buffer, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm,
                      MPI_Status *status)
{
    return receive_as(CALL_ENTER(), BLOCKING, (PointToPoint){buffer, count, type, peer, tag}, comm, NULL,
                      status);
}

EXPORTED int MPI_Irecv(void *buffer, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm,
                       MPI_Request *request)
{
    return receive_as(CALL_ENTER(), IMMEDIATE, (PointToPoint){buffer, count, type, peer, tag}, comm, request,
                      NULL);
}

EXPORTED int MPI_Recv_init(void *buffer, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm,
                           MPI_Request *request)
{
    return receive_as(CALL_ENTER(), PERSISTENT, (PointToPoint){buffer, count, type, peer, tag}, comm, request,
                      NULL);
}

static int send_and_receive(Rank *rank, PointToPoint out, PointToPoint in, MPI_Comm comm, MPI_Status *status)
{
    Request *requests[2];
    int error = make_receive(rank, comm, &in, &requests[0]);
    if (error)
        return call_leave(rank, comm, error);
    error = make_send(rank, comm, &out, SEND_STANDARD, out.buffer == in.buffer, &requests[1]);
    if (error) {
        request_free(requests[0]);
        return call_leave(rank, comm, error);
    }
    request_start(requests[0]);
    request_start(requests[1]);
    requests_await(rank, requests, 2, 2);
    error = request_collect(requests[0], status);
    int send_error = request_collect(requests[1], NULL);
    return call_leave(rank, comm, error ? error : send_error);
}

EXPORTED int MPI_Sendrecv(const void *out, int out_count, MPI_Datatype out_type, int destination, int out_tag,
                          void *in, int in_count, MPI_Datatype in_type, int source, int in_tag, MPI_Comm comm,
                          MPI_Status *status)
{
    return send_and_receive(CALL_ENTER(), (PointToPoint){out, out_count, out_type, destination, out_tag},
                            (PointToPoint){in, in_count, in_type, source, in_tag}, comm, status);
}

EXPORTED int MPI_Sendrecv_replace(void *buffer, int count, MPI_Datatype type, int destination, int out_tag,
                                  int source, int in_tag, MPI_Comm comm, MPI_Status *status)
{
    return send_and_receive(CALL_ENTER(), (PointToPoint){buffer, count, type, destination, out_tag},
                            (PointToPoint){buffer, count, type, source, in_tag}, comm, status);
}
