/* Of ring and tree under each protocol, NCCL takes the pair that its model expects to be fastest, and then as
 * many channels as the call can fill (enqueue.cc). */
#include "collectives/algorithms.h"
#include "collectives/patterns/steps.h"
#include "collectives/selectors/nccl_model.h"
#include "collectives/selectors/selectors.h"

#include <math.h>

/* NCCL lays one ring for about this much of a link's rate, and runs two channels on each. */
#define RING_BYTES_PER_S 25e9
#define PEER_CHANNEL_BYTES_PER_S 14e9

enum { MOST_SEGMENTS_A_LEVEL = 32, PEERS_A_BATCH = 8, MOST_PEER_CHANNELS = 16 };

/* Each by protocol: Simple, LL, LL128. A channel is full once each of its threads has its least work. */
static const size_t largest_chunk_bytes[] = {512 * KIB, 32 * KIB, 576000};
static const size_t channel_fill_bytes[] = {512 * 64, 512 * 8, 640 * 8};

/* A tree halves its chunks until there are enough to fill its depth. Where a pipeline has so many that its
 * filling no longer shows, they travel in bundles, which saves the simulator's time. */
static size_t chunk_bytes(const Collective *call)
{
    size_t chunk = largest_chunk_bytes[call->kernel.framing],
           channel_bytes = nccl_total_bytes(call) / call->channels;
    size_t depth = nccl_is_tree(call) ? call->size / call->layout->n_nodes + floor_log2(call->layout->n_nodes)
                                      : call->size;
    for (; nccl_is_tree(call) && chunk > 32 * KIB; chunk /= 2) {
        size_t chunks_a_level = chunk > 128 * KIB ? 8 : chunk > 64 * KIB ? 4 : 1;
        if (channel_bytes / chunk >= chunks_a_level * depth)
            break;
    }
    return MAX(chunk, channel_bytes / (MOST_SEGMENTS_A_LEVEL * depth));
}

static double most_channels(const NodeLayout *layout)
{
    if (layout->n_nodes == 1)
        return 2 * ceil(fmin(layout->inside_bytes_per_s / RING_BYTES_PER_S, 64));
    return 2 * layout->n_rails * ceil(fmin(layout->rail_bytes_per_s / RING_BYTES_PER_S, 64));
}

/* Enough channels to fill an adapter, halved until the sends to all peers fit in one batch
 * (graph/paths.cc, 2.29). */
GpuKernel nccl_peer_kernel(const NodeLayout *layout)
{
    size_t batches = divide_up(layout->node_start[layout->n_nodes], PEERS_A_BATCH);
    size_t available = (size_t)1 << ceil_log2((int)fmin(most_channels(layout), MOST_PEER_CHANNELS));
    size_t channels = (size_t)1 << ceil_log2((int)ceil(
                          fmin(layout->rail_bytes_per_s / PEER_CHANNEL_BYTES_PER_S, MOST_PEER_CHANNELS)));
    while (channels > 1 && channels * batches > available)
        channels /= 2;
    return (GpuKernel){.peer_channels = (unsigned char)channels};
}

/* A call that cannot fill one channel halves its threads, down to an eighth. A ring then still moves a block
 * in one pass of its threads; a chain needs many, and about half of a full channel's time goes into each
 * pass. */
static double speed_of_thin_channel(const Collective *call, double filled)
{
    double threads = filled < 0.25 ? 0.125 : filled < 0.5 ? 0.25 : 0.5;
    return nccl_is_rooted(call) ? 2 * threads / (1 + threads) : 1;
}

/* Measured rings of large blocks take the network's latency and a block's time at every step. Trees and
 * chains keep several chunks in flight, which hides it. On one node no proxy thread does the sending, so a
 * kernel stays until its data is across; LL's costs hold that time already. */
static bool is_in_lock_step(const Collective *call, int n_lanes)
{
    if (call->layout->n_nodes == 1)
        return call->kernel.framing != FRAMING_LL;
    return !nccl_is_tree(call) && !nccl_is_rooted(call) &&
           nccl_total_bytes(call) / call->size / n_lanes > 64 * KIB;
}

/* A ring allreduce rounds its chunks up to what its threads move in one pass, and so has fewer of them. */
static double chunk_excess_bytes(const Collective *call, double filled)
{
    if (call->algorithm != &allreduce_ring)
        return 0;
    double grain_bytes = 4096;
    if (call->kernel.framing == FRAMING_LL)
        grain_bytes = filled >= 1 ? 4096 : filled >= 0.5 ? 2048 : filled >= 0.25 ? 1024 : 768;
    else if (call->kernel.framing == FRAMING_LL128)
        grain_bytes = filled >= 1 ? 9600 : 4800;
    double channel_bytes = (double)nccl_total_bytes(call) / call->channels,
           block_bytes = channel_bytes / call->size;
    return fmin(ceil(block_bytes / grain_bytes) * grain_bytes, channel_bytes) - block_bytes;
}

static void set_channels(Collective *call)
{
    double filled = (double)nccl_total_bytes(call) / (double)channel_fill_bytes[call->kernel.framing];
    if (call->kernel.framing == FRAMING_LL && !nccl_is_tree(call))
        filled /= call->size;
    call->channels = (int)CLAMP(filled, 1, most_channels(call->layout));
    int n_lanes = collective_lanes(call);
    double channels_a_lane = (double)call->channels / n_lanes;
    call->kernel.width = (float)(filled < 1 ? speed_of_thin_channel(call, filled) : channels_a_lane);
    call->kernel.chunk_excess_bytes = (unsigned short)chunk_excess_bytes(call, filled);
    call->kernel.spans_nodes = call->layout->n_nodes > 1;
    call->kernel.in_lock_step = is_in_lock_step(call, n_lanes);
    call->segment_bytes = (size_t)((double)chunk_bytes(call) * channels_a_lane);
}

/* Returns the model's time for it. */
static double choose_framing(const CollectivesConfig *config, Collective *call)
{
    double least_s = INFINITY;
    for (Framing framing = 0; framing < (config->nccl_ll128 ? FRAMING_COUNT : FRAMING_LL128); framing++) {
        double estimate_s = nccl_estimate_s(call, framing);
        if (estimate_s < least_s) {
            least_s = estimate_s;
            call->kernel.framing = framing;
        }
    }
    return least_s;
}

static const Algorithm *const rings[COLL_COUNT] = {
    [COLL_BCAST] = &bcast_chain,        [COLL_REDUCE] = &reduce_chain,
    [COLL_ALLREDUCE] = &allreduce_ring, [COLL_REDUCE_SCATTER] = &reduce_scatter_ring,
    [COLL_ALLGATHER] = &allgather_ring, [COLL_ALLGATHERV] = &allgather_ring,
};

/* What programs write as one group of NCCL's sends and receives. */
static const Algorithm *const groups[COLL_COUNT] = {
    [COLL_GATHER] = &gather_linear,
    [COLL_SCATTER] = &scatter_linear_nonblocking,
    [COLL_ALLTOALL] = &alltoall_linear,
    [COLL_ALLTOALLV] = &alltoall_linear,
};

void tune_nccl(const CollectivesConfig *config, Collective *call)
{
    if (call->algorithm != rings[call->operation] && !nccl_is_tree(call))
        return;
    choose_framing(config, call);
    set_channels(call);
}

void select_nccl(const CollectivesConfig *config, Collective *call)
{
    const Algorithm *ring = rings[call->operation];
    if (!ring || (ring->refusal && ring->refusal(call))) {
        call->algorithm = groups[call->operation];
        if (call->algorithm)
            call->kernel = nccl_peer_kernel(call->layout);
        else
            select_openmpi_4_1(call);
        return;
    }
    call->algorithm = ring;
    double ring_s = choose_framing(config, call);
    if (call->operation == COLL_ALLREDUCE) {
        Collective tree = *call;
        tree.algorithm = &allreduce_double_binary_tree;
        if (choose_framing(config, &tree) < ring_s)
            *call = tree;
    }
    set_channels(call);
}
