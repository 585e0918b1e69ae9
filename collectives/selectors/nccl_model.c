#include "collectives/selectors/nccl_model.h"

#include "collectives/algorithms.h"
#include "collectives/patterns/steps.h"

#include <math.h>

enum { N_TREE_SIZES = 23 };

typedef struct {
    double start_us, nvlink_us, network_us;
} Latencies;

/* Each by protocol: Simple, LL, LL128. */
static const Latencies ring_latencies[] = {{8.4, 3.4, 14}, {6.6, 0.6, 2.7}, {14, 1.9, 4}};
static const Latencies tree_latencies[] = {{0, 28, 28}, {6.8, 0.6, 5}, {14, 1.25, 8.5}};
static const double posting_us[] = {3, 1, 1};

/* Limits in GB/s on one node, on two, and on more: of LL in all, and of a tree and of LL128 on each rail. */
typedef struct {
    double ll[3], tree[3], ll128;
    double plateau; /* multiplies the latency of a large Simple ring allreduce */
} Gpu;

/* Volta, Ampere and Hopper, which are taken to go with EDR, HDR and NDR. */
static const Gpu gpus[] = {
    {{39, 39, 20.4}, {26.5, 18.5, 10}, 20, 1.9},
    {{87.7, 39, 20.4}, {24, 23.6, 17.8}, 20, 1.4},
    {{87.7, 39, 20.4}, {38.7, 41.4, 36}, 36.7, 1.4},
};

/* The tenths of its bandwidth that a tree reaches, for each power of two from 64 B. */
static const unsigned char tree_tenths[FRAMING_COUNT][N_TREE_SIZES] = {
    {9, 9, 9, 9, 9, 9, 9, 8, 7, 6, 6, 5, 5, 5, 5, 6, 7, 8, 7, 7, 8, 9, 9},
    {10, 10, 10, 10, 9, 8, 7, 7, 7, 7, 6, 5, 4, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10},
    {10, 10, 10, 10, 10, 9, 8, 8, 8, 7, 6, 6, 6, 6, 6, 6, 8, 9, 9, 9, 9, 10, 10},
};

size_t nccl_total_bytes(const Collective *call)
{
    return call->count * call->element_bytes * (call->operation == COLL_ALLGATHER ? call->size : 1);
}

bool nccl_is_tree(const Collective *call)
{
    return call->algorithm == &allreduce_double_binary_tree;
}

bool nccl_is_rooted(const Collective *call)
{
    return call->operation == COLL_BCAST || call->operation == COLL_REDUCE;
}

static double bus_bytes_per_s(const NodeLayout *layout)
{
    return layout->n_nodes == 1
               ? layout->inside_bytes_per_s
               : fmin(layout->n_rails * layout->rail_bytes_per_s, layout->inside_bytes_per_s);
}

static const Gpu *gpu_of(const NodeLayout *layout)
{
    return &gpus[(layout->rail_bytes_per_s > 15e9) + (layout->rail_bytes_per_s > 30e9)];
}

static int scale_of(const NodeLayout *layout)
{
    return MIN(layout->n_nodes, 3) - 1;
}

/* Only the rails of a job on several nodes are known, so only they are capped. */
static double cap_rails(const NodeLayout *layout, double bytes_per_s, double rail_gb_per_s)
{
    return layout->n_nodes == 1 ? bytes_per_s : fmin(bytes_per_s, layout->n_rails * rail_gb_per_s * 1e9);
}

static double ll_limit_bytes_per_s(const NodeLayout *layout)
{
    return gpu_of(layout)->ll[scale_of(layout)] * 1e9;
}

static double tree_estimate_s(const Collective *call, Framing framing, double bytes)
{
    const NodeLayout *layout = call->layout;
    /* Between two nodes, each direction carries one tree alone. */
    double rate =
        0.92 * fmin((layout->n_nodes == 2 ? 2 : 1) * bus_bytes_per_s(layout), layout->inside_bytes_per_s);
    rate = cap_rails(layout, rate, gpu_of(layout)->tree[scale_of(layout)]);
    if (framing == FRAMING_LL)
        rate = fmin(rate / 3.8, ll_limit_bytes_per_s(layout));
    if (framing == FRAMING_LL128)
        rate =
            cap_rails(layout, rate * (layout->n_nodes == 1 ? 7.0 / 9 : 120.0 / 128), gpu_of(layout)->ll128);
    int size_step = bytes < 128 ? 0 : ilogb(bytes / 64), ranks_per_node = call->size / layout->n_nodes;
    if (size_step < N_TREE_SIZES)
        rate *= tree_tenths[framing][size_step] / 10.0;
    Latencies latencies = tree_latencies[framing];
    double way_us =
        (ranks_per_node - 1) * latencies.nvlink_us + floor_log2(layout->n_nodes) * latencies.network_us;
    return (latencies.start_us + 2 * way_us) * 1e-6 + 2 * bytes / rate;
}

/* Chains that pass through a node in different orders keep one call from overlapping the next. */
static double chain_latency_us(const Collective *call, Framing framing)
{
    Latencies latencies = ring_latencies[framing];
    if (call->layout->n_nodes == 1)
        return latencies.start_us + latencies.nvlink_us;
    if (call->layout->n_rails == 1)
        return latencies.start_us + latencies.network_us;
    return latencies.start_us +
           call->size * (framing == FRAMING_SIMPLE ? tree_latencies[framing] : latencies).network_us;
}

static double ring_latency_us(const Collective *call, Framing framing, double bytes)
{
    Latencies latencies = ring_latencies[framing];
    int n_nodes = call->layout->n_nodes, n_laps = call->operation == COLL_ALLREDUCE ? 2 : 1;
    double inside_us = fmax(latencies.nvlink_us, n_nodes > 1 ? posting_us[framing] : 0);
    int n_crossings = n_laps == 2 && n_nodes > 1 ? n_nodes : n_nodes - 1;
    double lap_us = (call->size - 1 - n_crossings) * inside_us + n_crossings * latencies.network_us;
    bool on_plateau = n_laps == 2 && framing == FRAMING_SIMPLE && n_nodes > 1 &&
                      bytes >= 64.0 * 2 * call->layout->n_rails * call->size;
    return (latencies.start_us + n_laps * lap_us) * (on_plateau ? gpu_of(call->layout)->plateau : 1);
}

static double ring_estimate_s(const Collective *call, Framing framing, double bytes)
{
    const NodeLayout *layout = call->layout;
    double rate = bus_bytes_per_s(layout);
    if (framing == FRAMING_LL)
        rate = fmin(rate / 4, ll_limit_bytes_per_s(layout));
    if (framing == FRAMING_LL128)
        rate =
            cap_rails(layout, rate * (call->size < 2 * layout->n_nodes ? 0.7 : 0.92), gpu_of(layout)->ll128);
    if (nccl_is_rooted(call))
        return chain_latency_us(call, framing) * 1e-6 + bytes / rate;
    double passes = (call->operation == COLL_ALLREDUCE ? 2.0 : 1.0) * (call->size - 1) / call->size;
    return ring_latency_us(call, framing, bytes) * 1e-6 + passes * bytes / rate;
}

double nccl_estimate_s(const Collective *call, Framing framing)
{
    return (nccl_is_tree(call) ? tree_estimate_s : ring_estimate_s)(call, framing,
                                                                    (double)nccl_total_bytes(call));
}
