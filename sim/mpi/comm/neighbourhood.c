/* The neighbourhood collectives: one message along each edge, all at once. */
#include "sim/mpi/comm/topology.h"
#include "sim/mpi/core/world.h"
#include "sim/mpi/messages/interceptor.h"

/* The blocks of one buffer. Arrays that a call lacks are NULL. */
typedef struct {
    const void *buffer;
    int count;
    MPI_Datatype type;
    const int *counts, *offsets;
    const MPI_Aint *offsets_bytes;
    const MPI_Datatype *types;
    bool is_one_block; /* all neighbours get the same */
} Side;

typedef struct {
    Post post;
    Payload payload;
    Tap *tap;
    int peer;
    bool sends;
    struct Halo *halo;
} Leg;

typedef struct Halo {
    Request request;
    int n_legs, n_open, error;
    Leg legs[];
} Halo;

static void count_down(Halo *halo)
{
    if (--halo->n_open == 0)
        request_complete_when_free(&halo->request, halo->error);
}

static void leg_done(Post *post)
{
    Leg *leg = OWNER_OF(post, Leg, post);
    if (post->error) {
        leg->halo->error = post->error;
    } else if (!leg->sends && world_carries(post->size_bytes)) {
        tap_receive(leg->tap, leg->payload.type, post);
        payload_write(&leg->payload, post->size_bytes);
    }
    leg->halo->request.step = MAX(leg->halo->request.step, post->step);
    count_down(leg->halo);
}

static void start(Request *request)
{
    Halo *halo = (Halo *)request;
    halo->n_open = halo->n_legs + 1;
    for (Leg *leg = halo->legs; leg < halo->legs + halo->n_legs; leg++) {
        leg->tap = tap_part(leg->post.rank, leg->sends, &leg->payload);
        if (leg->post.rank->life != RANK_ALIVE)
            return;
        if (!leg->sends || world_carries(leg->post.size_bytes))
            payload_open(&leg->payload, leg->sends && leg->tap);
        leg->post.data = leg->payload.bytes;
        leg->post.step = request->step;
        if (leg->sends) {
            payload_read(&leg->payload);
            tap_send(leg->tap, leg->payload.type, &leg->post);
        } else {
            mail_receive(&leg->post);
        }
    }
    count_down(halo);
}

static void withdraw(Request *request)
{
    Halo *halo = (Halo *)request;
    for (int i = 0; i < halo->n_legs; i++)
        mail_withdraw(&halo->legs[i].post);
}

static void describe(const Request *request, GString *text)
{
    const Halo *halo = (const Halo *)request;
    for (int i = 0; i < halo->n_legs; i++)
        if (halo->legs[i].post.is_open) {
            describe_peer(request->comm, halo->legs[i].peer, -1, text);
            return;
        }
}

static void clear(Request *request)
{
    Halo *halo = (Halo *)request;
    for (int i = 0; i < halo->n_legs; i++) {
        tap_free(halo->legs[i].tap);
        payload_clear(&halo->legs[i].payload);
    }
}

static const RequestKind halo_kind = {start, withdraw, describe, clear};

static int init_block(Payload *payload, const Side *side, int index)
{
    MPI_Datatype handle = side->types ? side->types[index] : side->type;
    const Datatype *type = datatype_of(handle);
    if (!type)
        return MPI_ERR_TYPE;
    int count = side->counts ? side->counts[index] : side->count;
    ptrdiff_t item = side->offsets ? side->offsets[index] : (ptrdiff_t)index * count;
    const void *block = side->buffer;
    if (side->offsets_bytes)
        block = datatype_item(datatype_of(MPI_BYTE), block, side->offsets_bytes[index]);
    else if (!side->is_one_block && item != 0)
        block = datatype_item(type, block, item);
    return payload_init(payload, block, count, handle);
}

/* Both neighbours along a short periodic dimension are one rank, so there the tag gives the direction. */
static int add_legs(Halo *halo, const CommTopology *topology, const Side *side, bool sends)
{
    const Neighbours *neighbours = sends ? &topology->targets : &topology->sources;
    const Comm *comm = halo->request.comm;
    for (int i = 0; i < neighbours->count; i++) {
        int peer = neighbours->ranks[i];
        if (peer == MPI_PROC_NULL)
            continue;
        Leg *leg = &halo->legs[halo->n_legs++];
        *leg = (Leg){.peer = peer, .sends = sends, .halo = halo};
        int error = init_block(&leg->payload, side, i);
        if (error)
            return error;
        int tag = topology->kind == MPI_CART ? i ^ sends : 0;
        leg->post =
            (Post){.done = leg_done,
                   .rank = comm->owner,
                   .envelope = {comm_context(comm, TRAFFIC_NEIGHBOURS), sends ? comm->rank : peer, tag},
                   .peer = comm->team->members[peer],
                   .rail = -1,
                   .size_bytes = payload_size_bytes(&leg->payload),
                   .call = halo->request.call};
    }
    return MPI_SUCCESS;
}

static int exchange(Rank *rank, Side sent, Side received, MPI_Comm handle, MPI_Request *request)
{
    Comm *comm = comm_of(rank, handle);
    const CommTopology *topology = comm && comm->extras ? comm->extras->topology : NULL;
    if (!topology)
        return call_leave(rank, handle, comm ? MPI_ERR_TOPOLOGY : MPI_ERR_COMM);
    size_t n_legs = (size_t)topology->sources.count + topology->targets.count;
    Halo *halo = request_new(&halo_kind, sizeof *halo + n_legs * sizeof(Leg), comm);
    int error = add_legs(halo, topology, &received, false);
    if (!error)
        error = add_legs(halo, topology, &sent, true);
    if (error)
        request_free(&halo->request);
    return call_leave(rank, handle, error ? error : request_run(&halo->request, request, MPI_STATUS_IGNORE));
}

#define BLOCKING_AND_NOT(name, sent, received, ...)                                     \
    EXPORTED int MPI_Neighbor_##name(__VA_ARGS__, MPI_Comm comm)                        \
    {                                                                                   \
        return exchange(CALL_ENTER(), sent, received, comm, NULL);                      \
    }                                                                                   \
    EXPORTED int MPI_Ineighbor_##name(__VA_ARGS__, MPI_Comm comm, MPI_Request *request) \
    {                                                                                   \
        return exchange(CALL_ENTER(), sent, received, comm, request);                   \
    }

BLOCKING_AND_NOT(allgather, ((Side){in, in_count, in_type, .is_one_block = true}), ((Side){out, count, type}),
                 const void *in, int in_count, MPI_Datatype in_type, void *out, int count, MPI_Datatype type)

BLOCKING_AND_NOT(allgatherv, ((Side){in, in_count, in_type, .is_one_block = true}),
                 ((Side){out, 0, type, counts, offsets}), const void *in, int in_count, MPI_Datatype in_type,
                 void *out, const int *counts, const int *offsets, MPI_Datatype type)

BLOCKING_AND_NOT(alltoall, ((Side){in, in_count, in_type}), ((Side){out, count, type}), const void *in,
                 int in_count, MPI_Datatype in_type, void *out, int count, MPI_Datatype type)

BLOCKING_AND_NOT(alltoallv, ((Side){in, 0, in_type, in_counts, in_offsets}),
                 ((Side){out, 0, type, counts, offsets}), const void *in, const int *in_counts,
                 const int *in_offsets, MPI_Datatype in_type, void *out, const int *counts,
                 const int *offsets, MPI_Datatype type)

BLOCKING_AND_NOT(alltoallw, ((Side){in, 0, NULL, in_counts, NULL, in_offsets, in_types}),
                 ((Side){out, 0, NULL, counts, NULL, offsets, types}), const void *in, const int *in_counts,
                 const MPI_Aint *in_offsets, const MPI_Datatype *in_types, void *out, const int *counts,
                 const MPI_Aint *offsets, const MPI_Datatype *types)
