/* NCCL 2.20's tuning model (graph/tuning.cc and enqueue.cc) for GPUs joined by NVLink: of ring and tree under
 * each protocol, the call takes the pair that the model expects to be fastest. The figures here only choose;
 * the time that a call takes comes from the transport and the fabric.
 * Omits: NVLS and CollNet, and the caps on a channel's bandwidth, which differ among GPU generations. */
#include "collectives/algorithms.h"
#include "collectives/patterns/steps.h"
#include "collectives/selectors/selectors.h"

#include <math.h>

#define NVLINK_BYTES_PER_S 20e9

typedef struct {
    double start_us, nvlink_us, network_us;
} Latencies;

/* Each by protocol: Simple, LL, LL128. */
static const Latencies ring_latencies[] = {{8.4, 3.4, 14}, {6.6, 0.6, 2.7}, {14, 1.9, 4}};
static const Latencies tree_latencies[] = {{0, 28, 28}, {6.8, 0.6, 5}, {14, 1.25, 8.5}};
static const size_t largest_chunk_bytes[] = {512 * KIB, 32 * KIB, 576000};
static const size_t channel_fill_bytes[] = {512 * 64, 512 * 8,
                                            640 * 8}; /* threads times each one's least work */

/* The tenths of its bandwidth that a tree reaches, for each power of two from 64 B. */
enum { N_TREE_SIZES = 23 };
static const unsigned char tree_tenths[][N_TREE_SIZES] = {
    {9, 9, 9, 9, 9, 9, 9, 8, 7, 6, 6, 5, 5, 5, 5, 6, 7, 8, 7, 7, 8, 9, 9},
    {10, 10, 10, 10, 9, 8, 7, 7, 7, 7, 6, 5, 4, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10},
    {10, 10, 10, 10, 10, 9, 8, 8, 8, 7, 6, 6, 6, 6, 6, 6, 8, 9, 9, 9, 9, 10, 10},
};

static double tree_share(Framing framing, double bytes)
{
    int step = bytes < 128 ? 0 : ilogb(bytes / 64);
    return step < N_TREE_SIZES ? tree_tenths[framing][step] / 10.0 : 1;
}

static double bus_bytes_per_s(const NodeLayout *layout)
{
    if (layout->n_nodes == 1)
        return layout->inside_bytes_per_s;
    double rails_bytes_per_s = layout->n_rails * layout->rail_bytes_per_s;
    return fmin(rails_bytes_per_s, layout->inside_bytes_per_s);
}

static double ll_limit_bytes_per_s(const NodeLayout *layout)
{
    return layout->n_nodes == 1 ? 87.7e9 : layout->n_nodes == 2 ? 39e9 : 20.4e9;
}

static double tree_estimate_s(const Collective *call, Framing framing, double bytes)
{
    const NodeLayout *layout = call->layout;
    Latencies latencies = tree_latencies[framing];
    /* Between two nodes, each direction carries one tree alone. */
    double rate =
        0.92 * fmin((layout->n_nodes == 2 ? 2 : 1) * bus_bytes_per_s(layout), layout->inside_bytes_per_s);
    if (framing == FRAMING_LL)
        rate = fmin(rate / 3.8, ll_limit_bytes_per_s(layout));
    if (framing == FRAMING_LL128)
        rate *= layout->n_nodes == 1 ? 7.0 / 9 : 120.0 / 128;
    int ranks_per_node = call->size / layout->n_nodes;
    double way_us =
        (ranks_per_node - 1) * latencies.nvlink_us + floor_log2(layout->n_nodes) * latencies.network_us;
    return (latencies.start_us + 2 * way_us) * 1e-6 + 2 * bytes / (rate * tree_share(framing, bytes));
}

static double ring_latency_us(const Collective *call, Framing framing, double bytes)
{
    Latencies latencies = ring_latencies[framing];
    int n_nodes = call->layout->n_nodes;
    if (call->operation == COLL_BCAST || call->operation == COLL_REDUCE)
        return latencies.start_us + (n_nodes > 1 ? latencies.network_us : latencies.nvlink_us);
    bool twice = call->operation == COLL_ALLREDUCE;
    int n_steps = (twice ? 2 : 1) * (call->size - 1),
        n_network = twice && n_nodes > 1 ? 2 * n_nodes : n_nodes - 1;
    double posting_us = n_nodes == 1 ? 0 : framing == FRAMING_SIMPLE ? 3 : 1;
    double latency_us = latencies.start_us + (n_steps - n_network) * fmax(latencies.nvlink_us, posting_us) +
                        n_network * latencies.network_us;
    bool plateau = twice && framing == FRAMING_SIMPLE && n_nodes > 1 &&
                   bytes >= 64.0 * 2 * call->layout->n_rails * call->size;
    return plateau ? 1.4 * latency_us : latency_us;
}

static double ring_estimate_s(const Collective *call, Framing framing, double bytes)
{
    const NodeLayout *layout = call->layout;
    double rate = bus_bytes_per_s(layout);
    if (framing == FRAMING_LL)
        rate = fmin(rate / 4, ll_limit_bytes_per_s(layout));
    if (framing == FRAMING_LL128)
        rate *= call->size < 2 * layout->n_nodes ? 0.7 : 0.92;
    bool rooted = call->operation == COLL_BCAST || call->operation == COLL_REDUCE;
    double passes =
        rooted ? 1 : (call->operation == COLL_ALLREDUCE ? 2.0 : 1.0) * (call->size - 1) / call->size;
    return ring_latency_us(call, framing, bytes) * 1e-6 + passes * bytes / rate;
}

static size_t total_bytes(const Collective *call)
{
    return call->count * call->element_bytes * (call->operation == COLL_ALLGATHER ? call->size : 1);
}

static bool is_tree(const Collective *call)
{
    return call->algorithm == &allreduce_double_binary_tree;
}

static double estimate_s(const Collective *call, Framing framing)
{
    return (is_tree(call) ? tree_estimate_s : ring_estimate_s)(call, framing, (double)total_bytes(call));
}

/* A tree halves its chunks until there are enough to fill its depth. */
static size_t chunk_bytes(const Collective *call)
{
    size_t chunk = largest_chunk_bytes[call->kernel.framing],
           channel_bytes = total_bytes(call) / call->channels;
    size_t depth = call->size / call->layout->n_nodes + floor_log2(call->layout->n_nodes);
    while (is_tree(call) && chunk > 32 * KIB &&
           channel_bytes / chunk < depth * (chunk > 128 * KIB  ? 8
                                            : chunk > 64 * KIB ? 4
                                                               : 1))
        chunk /= 2;
    return chunk;
}

/* A call too small for all the channels takes fewer, and then halves the threads of the last one. */
static double channels_at_work(const Collective *call)
{
    const NodeLayout *layout = call->layout;
    double filled = (double)total_bytes(call) / (double)channel_fill_bytes[call->kernel.framing];
    if (call->kernel.framing == FRAMING_LL && !is_tree(call))
        filled /= call->size;
    if (filled < 1)
        return filled < 0.25 ? 0.125 : filled < 0.5 ? 0.25 : 0.5;
    double nvlinks = fmin(fmax(round(layout->inside_bytes_per_s / NVLINK_BYTES_PER_S), 1), 16);
    return fmin(floor(filled), 2 * (layout->n_nodes > 1 ? layout->n_rails : nvlinks));
}

void tune_nccl(Collective *call)
{
    call->kernel.framing = FRAMING_SIMPLE;
    for (Framing framing = FRAMING_LL; framing < FRAMING_COUNT; framing++)
        if (estimate_s(call, framing) < estimate_s(call, call->kernel.framing))
            call->kernel.framing = framing;
    double width = channels_at_work(call);
    call->channels = (int)ceil(width);
    call->kernel.width = (float)width / (float)(call->algorithm->lanes ? call->algorithm->lanes(call) : 1);
    call->segment_bytes = chunk_bytes(call);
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

void select_nccl(Collective *call)
{
    const Algorithm *ring = rings[call->operation];
    if (groups[call->operation]) {
        call->algorithm = groups[call->operation];
        return;
    }
    if (!ring || (ring->refusal && ring->refusal(call))) {
        select_openmpi_4_1(call);
        return;
    }
    call->algorithm = ring;
    tune_nccl(call);
    if (call->operation != COLL_ALLREDUCE)
        return;
    Collective tree = *call;
    tree.algorithm = &allreduce_double_binary_tree;
    tune_nccl(&tree);
    if (estimate_s(&tree, tree.kernel.framing) < estimate_s(call, call->kernel.framing))
        *call = tree;
}
