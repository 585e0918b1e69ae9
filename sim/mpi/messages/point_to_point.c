#include "sim/mpi/messages/point_to_point.h"

#include "sim/mpi/core/world.h"
#include "sim/mpi/datatype/status.h"
#include "sim/mpi/messages/interceptor.h"
#include "sim/mpi/messages/timings.h"

typedef struct {
    Request request;
    Post post;
    Payload payload;
    Envelope envelope;
    int peer; /* as the program gave it */
    bool was_read;
    Message *claimed;
    Tap *tap;
} Exchange;

void status_set_message(MPI_Status *status, Envelope envelope, size_t size_bytes)
{
    if (!status)
        return;
    status->MPI_SOURCE = envelope.source;
    status->MPI_TAG = envelope.tag;
    status_set_bytes(status, size_bytes);
    status->cancelled = false;
}

void describe_peer(const Comm *comm, int peer, int tag, GString *text)
{
    if (peer < 0)
        g_string_append(text, "for any rank");
    else
        g_string_append_printf(text, "for rank %d", comm->team->members[peer]);
    if (tag >= 0)
        g_string_append_printf(text, " with tag %d", tag);
}

static void describe(const Request *request, GString *text)
{
    const Exchange *exchange = (const Exchange *)request;
    describe_peer(request->comm, exchange->peer, exchange->envelope.tag, text);
    if (exchange->post.is_send)
        g_string_append_printf(text, " to receive %zu bytes", exchange->post.size_bytes);
}

/* False if there is nothing to do. */
static bool fill_post(Exchange *exchange)
{
    Request *request = &exchange->request;
    if (exchange->peer == MPI_PROC_NULL) {
        request->status.MPI_SOURCE = MPI_PROC_NULL;
        request_complete(request, MPI_SUCCESS);
        return false;
    }
    Post *post = &exchange->post;
    post->rank = request->comm->owner;
    post->envelope = exchange->envelope;
    post->rail = -1;
    post->size_bytes = payload_size_bytes(&exchange->payload);
    post->call = request->call;
    post->step = request->step;
    timings_note_exchange(request, exchange->peer, post->size_bytes);
    return true;
}

static void sent(Post *post)
{
    request_complete_when_free(&OWNER_OF(post, Exchange, post)->request, post->error);
}

void exchange_tap(Request *request, Tap *tap)
{
    Exchange *exchange = (Exchange *)request;
    tap_free(exchange->tap);
    exchange->tap = tap;
}

/* False if a fault has killed the rank. */
static bool renew_tap(Exchange *exchange, bool is_send)
{
    Request *request = &exchange->request;
    if (request->persistent)
        exchange_tap(request, interceptor->restart(request->comm->owner, is_send, &exchange->payload));
    return request->comm->owner->life == RANK_ALIVE;
}

static void send_tapped(Exchange *exchange)
{
    Payload *payload = &exchange->payload;
    if (payload->bytes && !payload->is_copy) {
        payload->bytes = g_memdup2(payload->bytes, exchange->post.size_bytes);
        payload->is_copy = true;
    }
    exchange->post.data = payload->bytes;
    tap_send(exchange->tap, payload->type, &exchange->post);
}

static void start_send(Request *request)
{
    Exchange *exchange = (Exchange *)request;
    if (!fill_post(exchange) || (G_UNLIKELY(interceptor) && !renew_tap(exchange, true)))
        return;
    if (!exchange->was_read && world_carries(exchange->post.size_bytes)) {
        payload_open(&exchange->payload, false);
        payload_read(&exchange->payload);
    }
    exchange->post.data = exchange->payload.bytes;
    exchange->post.peer = request->comm->team->members[exchange->peer];
    if (world.stack.stack == STACK_NCCL)
        exchange->post.kernel = nccl_peer_kernel(team_layout(request->comm->team));
    exchange->post.done = sent;
    if (G_UNLIKELY(exchange->tap))
        send_tapped(exchange);
    else
        mail_send(&exchange->post);
}

static void received(Post *post)
{
    Exchange *exchange = OWNER_OF(post, Exchange, post);
    if (post->error == MPI_SUCCESS || post->error == MPI_ERR_TRUNCATE) {
        bool carries = world_carries(post->size_bytes);
        if (carries) {
            tap_receive(exchange->tap, exchange->payload.type, post);
            payload_write(&exchange->payload, post->size_bytes);
        }
        status_set_message(&exchange->request.status, post->envelope, post->size_bytes);
        exchange->request.step = post->step;
    }
    request_complete(&exchange->request, post->error);
}

/* A large buffer may get a small message, so it is the sender that decides whether the bytes travel. */
static void start_receive(Request *request)
{
    Exchange *exchange = (Exchange *)request;
    if (!fill_post(exchange) || (G_UNLIKELY(interceptor) && !renew_tap(exchange, false)))
        return;
    payload_open(&exchange->payload, false);
    exchange->post.data = exchange->payload.bytes;
    exchange->post.done = received;
    if (exchange->claimed)
        mail_receive_claimed(&exchange->post, exchange->claimed);
    else
        mail_receive(&exchange->post);
}

static void withdraw(Request *request)
{
    mail_withdraw(&((Exchange *)request)->post);
}

static bool cancel(Request *request)
{
    return mail_cancel(&((Exchange *)request)->post);
}

static bool recall(Request *request)
{
    return mail_recall(&((Exchange *)request)->post);
}

static void clear(Request *request)
{
    exchange_tap(request, NULL);
    payload_clear(&((Exchange *)request)->payload);
}

static int awaited_peer(const Request *request)
{
    const Exchange *exchange = (const Exchange *)request;
    bool is_matched = exchange->peer == MPI_ANY_SOURCE && exchange->post.message;
    return is_matched ? mail_envelope(exchange->post.message).source : exchange->peer;
}

static const RequestKind send_kind = {start_send, withdraw, describe, clear, recall, .peer = awaited_peer};
static const RequestKind receive_kind = {start_receive, withdraw, describe,
                                         clear,         cancel,   .peer = awaited_peer};

static int exchange_new(const RequestKind *kind, Comm *comm, const PointToPoint *arguments, Envelope envelope,
                        Request **out)
{
    Payload payload;
    int error = payload_init(&payload, arguments->buffer, arguments->count, arguments->type);
    if (error)
        return error;
    Exchange *exchange = request_new(kind, sizeof *exchange, comm);
    exchange->payload = payload;
    exchange->envelope = envelope;
    exchange->peer = arguments->peer;
    *out = &exchange->request;
    return MPI_SUCCESS;
}

static bool is_peer(const Comm *comm, int peer)
{
    return peer == MPI_PROC_NULL || (peer >= 0 && peer < comm->team->size);
}

int send_request_new(Comm *comm, Traffic traffic, const PointToPoint *arguments, SendMode mode, bool apart,
                     Request **out)
{
    if (!comm)
        return MPI_ERR_COMM;
    if (!is_peer(comm, arguments->peer))
        return MPI_ERR_RANK;
    if (arguments->tag < 0)
        return MPI_ERR_TAG;
    int error = exchange_new(&send_kind, comm, arguments,
                             (Envelope){comm_context(comm, traffic), comm->rank, arguments->tag}, out);
    if (error)
        return error;
    Exchange *exchange = (Exchange *)*out;
    exchange->post.mode = mode;
    exchange->was_read = apart;
    if (apart && world_carries(payload_size_bytes(&exchange->payload))) {
        payload_open(&exchange->payload, true);
        payload_read(&exchange->payload);
    }
    return MPI_SUCCESS;
}

int receive_envelope(const Comm *comm, Traffic traffic, int source, int tag, Envelope *out)
{
    if (!comm)
        return MPI_ERR_COMM;
    if (source != MPI_ANY_SOURCE && !is_peer(comm, source))
        return MPI_ERR_RANK;
    if (tag != MPI_ANY_TAG && tag < 0)
        return MPI_ERR_TAG;
    *out = (Envelope){comm_context(comm, traffic), source == MPI_ANY_SOURCE ? MAIL_ANY : source,
                      tag == MPI_ANY_TAG ? MAIL_ANY : tag};
    return MPI_SUCCESS;
}

int receive_request_new(Comm *comm, Traffic traffic, const PointToPoint *arguments, Request **out)
{
    Envelope envelope;
    int error = receive_envelope(comm, traffic, arguments->peer, arguments->tag, &envelope);
    return error ? error : exchange_new(&receive_kind, comm, arguments, envelope, out);
}

void receive_request_bind(Request *request, Message *claimed)
{
    ((Exchange *)request)->claimed = claimed;
}
