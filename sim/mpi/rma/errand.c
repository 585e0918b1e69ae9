#include "sim/mpi/rma/errand.h"

#include "sim/mpi/core/guard.h"
#include "sim/mpi/core/polling.h"

typedef struct {
    Request request;
    Errand *errand;
    int peer;
} ErrandRequest;

static void release_buffers(Errand *errand)
{
    if (!errand->uses_buffers)
        return;
    errand->uses_buffers = false;
    errand->peer->n_unread--;
    if (--errand->origin->n_unread == 0 || errand->peer->n_unread == 0)
        window_wake(errand->origin);
    if (errand->request)
        request_complete(g_steal_pointer(&errand->request), MPI_SUCCESS);
}

static void finish(Errand *errand)
{
    guard_act_for(errand->origin->comm->owner);
    if (errand->kind->finish)
        errand->kind->finish(errand);
    release_buffers(errand);
    errand->origin->n_open--;
    if (--errand->peer->n_open == 0)
        window_wake(errand->origin);
    g_free(errand);
}

static void serve(Errand *errand)
{
    guard_act_for(errand->target->comm->owner);
    if (!errand->is_ordered) {
        errand->kind->serve(errand);
        return;
    }
    errand->has_arrived = true;
    GQueue *queue = &errand->peer->in_order;
    while (queue->head && ((Errand *)queue->head->data)->has_arrived) {
        Errand *next = g_queue_pop_head(queue);
        next->kind->serve(next);
    }
}

/* After a failure the errand stays open, and the rank that saw it gets the error when it next waits. */
static void post_done(Errand *errand, const Post *post)
{
    if (post->error || --errand->n_posts_open > 0)
        return;
    if (errand->is_answer)
        finish(errand);
    else
        serve(errand);
}

static void sent(Post *post)
{
    Errand *errand = OWNER_OF(post, Errand, send);
    if (!errand->is_answer && !errand->fetches && !post->error)
        release_buffers(errand);
    post_done(errand, post);
}

static void received(Post *post)
{
    post_done(OWNER_OF(post, Errand, receive), post);
}

static void travel(Errand *errand, const Window *from, const Window *to, Load load, const char *call)
{
    Post post = {.envelope = {comm_context(from->comm, TRAFFIC_PROGRAM), from->comm->rank},
                 .peer = to->comm->owner->index,
                 .rail = -1,
                 .size_bytes = load.size_bytes,
                 .call = call};
    errand->send = errand->receive = post;
    errand->send.done = sent;
    errand->send.rank = from->comm->owner;
    errand->send.mode = SEND_TO_PARTNER;
    errand->send.partner = &errand->receive;
    errand->send.data = load.from;
    errand->receive.done = received;
    errand->receive.rank = to->comm->owner;
    errand->receive.data = load.to;
    errand->n_posts_open = 2;
    tap_send(load.tap, load.type, &errand->send);
}

void errand_start(Errand *errand, Load load)
{
    Window *origin = errand->origin;
    Peer *peer = errand->peer;
    errand->target = origin->members->windows[peer->rank];
    errand->uses_buffers = true;
    origin->n_open++;
    origin->n_unread++;
    peer->n_open++;
    peer->n_unread++;
    if (errand->is_ordered)
        g_queue_push_tail(&peer->in_order, errand);
    polling_reset(origin->comm->owner);
    travel(errand, origin, errand->target, load, origin->comm->owner->call);
}

void errand_notify(const ErrandKind *kind, Window *origin, Peer *peer)
{
    rank_settle(origin->comm->owner);
    errand_start(g_memdup2(&(Errand){kind, origin, peer}, sizeof(Errand)), (Load){0});
}

void errand_answer(Errand *errand, Load load)
{
    errand->is_answer = true;
    travel(errand, errand->target, errand->origin, load, errand->send.call);
}

/* Without an errand, the target was MPI_PROC_NULL. */
static void start_request(Request *request)
{
    Errand *errand = ((ErrandRequest *)request)->errand;
    if (errand)
        errand->request = request;
    else
        request_complete(request, MPI_SUCCESS);
}

static void withdraw_request(Request *request)
{
    Errand *errand = ((ErrandRequest *)request)->errand;
    errand->request = NULL;
    mail_withdraw(errand->is_answer ? &errand->receive : &errand->send);
    errand->n_posts_open = G_MAXINT;
}

static int peer_of(const Request *request)
{
    return ((const ErrandRequest *)request)->peer;
}

static void describe_request(const Request *request, GString *text)
{
    describe_peer(request->comm, peer_of(request), -1, text);
}

Request *errand_request_new(Comm *comm, Errand *errand)
{
    static const RequestKind kind = {start_request, withdraw_request, describe_request, .peer = peer_of};
    ErrandRequest *self = request_new(&kind, sizeof *self, comm);
    self->errand = errand;
    self->peer = errand ? errand->peer->rank : MPI_PROC_NULL;
    request_start(&self->request);
    return &self->request;
}
