#include "sim/transport/costs.h"

#include <math.h>

/* UCX cuts eager messages into fragments, and copies one while another is on the wire. */
#define FRAGMENT_BYTES 8192.0

/* LL sends a flag with every four bytes; LL128 sends eight bytes of flag in every 128. */
static const double wire_bytes_per_byte[FRAMING_COUNT] = {
    [FRAMING_SIMPLE] = 1, [FRAMING_LL] = 2, [FRAMING_LL128] = 128.0 / 120};

/* What all the threads of a channel move in one pass. */
static const double pass_bytes[FRAMING_COUNT] = {[FRAMING_LL] = 4096, [FRAMING_LL128] = 38400};

static const PathCosts *path_costs(const TransportConfig *config, bool same_node)
{
    return same_node ? &config->shared_memory : &config->network;
}

Protocol costs_protocol(const TransportConfig *config, size_t size_bytes, bool same_node, bool synchronous)
{
    if (config->stack == STACK_IDEAL)
        return PROTOCOL_IDEAL;
    double limit_bytes = config->stack == STACK_NCCL ? config->nccl.buffer_bytes
                                                     : path_costs(config, same_node)->eager_limit_bytes;
    return synchronous || (double)size_bytes > limit_bytes ? PROTOCOL_RENDEZVOUS : PROTOCOL_EAGER;
}

static double memory_s(const TransportConfig *config, double bytes, double cached_bytes_per_s)
{
    double uncached_bytes = bytes > config->cache_bytes ? bytes - config->cache_bytes : 0;
    return (bytes + uncached_bytes * (config->uncached_slowdown - 1)) / cached_bytes_per_s;
}

/* NCCL has no handshake: a sender that fills the buffer just waits, so only the data pays its latency. Nor
 * has it a barrier, whose empty messages pass between the hosts. */
static Costs nccl_costs(const NcclCosts *nccl, Cargo cargo, double bytes, bool same_node, GpuKernel kernel)
{
    if (cargo == CARGO_ENVELOPE || cargo == CARGO_REPLY || (bytes == 0 && kernel.width == 0))
        return (Costs){.max_bytes_per_s = INFINITY};
    HopCosts hop = (same_node ? nccl->nvlink : nccl->network)[kernel.framing];
    double growth = wire_bytes_per_byte[kernel.framing] / (same_node ? 1 : nccl->link_share);
    Costs costs = {.receive_s = hop.latency_s + kernel.chunk_excess_bytes / hop.channel_bytes_per_s,
                   .wire_bytes = bytes * growth,
                   .max_bytes_per_s = INFINITY};
    if (kernel.width == 0) {
        if (!same_node && kernel.peer_channels)
            costs.max_bytes_per_s = nccl->p2p_bytes_per_s * kernel.peer_channels * growth;
    } else if (same_node && kernel.spans_nodes && kernel.framing != FRAMING_SIMPLE) {
        /* The next GPU starts on the first pass, and a network hop sets the pace of the others. */
        costs.receive_s += fmin(bytes / kernel.width, pass_bytes[kernel.framing]) / hop.channel_bytes_per_s;
    } else if (same_node && kernel.framing == FRAMING_LL) {
        /* The threads are far slower than NVLink, and the next kernel waits for them. */
        costs.send_s = bytes / kernel.width / hop.channel_bytes_per_s;
    } else if (kernel.spans_nodes || kernel.framing != FRAMING_SIMPLE) {
        /* On one node, NCCL starts enough Simple channels to fill NVLink. */
        costs.max_bytes_per_s = hop.channel_bytes_per_s * kernel.width * growth;
    }
    return costs;
}

static Costs eager_costs(const PathCosts *path, double bytes)
{
    double fragment_bytes = bytes < FRAGMENT_BYTES ? bytes : FRAGMENT_BYTES;
    double buffer_s = bytes > path->inline_limit_bytes ? path->buffer_overhead_s : 0;
    return (Costs){.send_s = path->send_overhead_s + fragment_bytes / path->pack_bytes_per_s,
                   .receive_s =
                       path->receive_overhead_s + buffer_s + fragment_bytes / path->unpack_bytes_per_s,
                   .wire_bytes = bytes,
                   .max_bytes_per_s = path->eager_bytes_per_s};
}

/* An adapter moves the data by itself; inside a node, the receiver copies it from the sender's memory. */
static Costs bulk_costs(const TransportConfig *config, double bytes, bool same_node)
{
    const PathCosts *path = path_costs(config, same_node);
    Costs costs = {.receive_s = path->rendezvous_overhead_s,
                   .wire_bytes = bytes,
                   .max_bytes_per_s = path->rendezvous_bytes_per_s};
    if (same_node && bytes > 0 && isfinite(path->rendezvous_bytes_per_s)) {
        costs.pull_s = memory_s(config, bytes, path->rendezvous_bytes_per_s);
        costs.max_bytes_per_s = bytes / costs.pull_s;
    }
    return costs;
}

Costs costs_of_transfer(const TransportConfig *config, Cargo cargo, size_t size_bytes, bool same_node,
                        GpuKernel kernel)
{
    if (config->stack == STACK_NCCL)
        return nccl_costs(&config->nccl, cargo, (double)size_bytes, same_node, kernel);
    if (cargo == CARGO_BULK)
        return bulk_costs(config, (double)size_bytes, same_node);
    if (cargo == CARGO_REPLY)
        return (Costs){.send_s = path_costs(config, same_node)->send_overhead_s, .max_bytes_per_s = INFINITY};
    Costs costs = eager_costs(path_costs(config, same_node), (double)size_bytes);
    if (size_bytes && !same_node && costs.wire_bytes < config->least_wire_bytes)
        costs.wire_bytes = config->least_wire_bytes;
    return costs;
}

double costs_call_s(const TransportConfig *config)
{
    return config->stack == STACK_NCCL ? config->nccl.launch_s : config->call_overhead_s;
}

/* NCCL copies and reduces as it moves the data, so its channels' rates hold that time. */
double costs_copy_s(const TransportConfig *config, size_t size_bytes)
{
    if (config->stack == STACK_NCCL || size_bytes == 0)
        return 0;
    return config->copy_overhead_s + memory_s(config, (double)size_bytes, config->copy_bytes_per_s);
}

double costs_reduce_s(const TransportConfig *config, size_t size_bytes)
{
    if (config->stack == STACK_NCCL)
        return 0;
    return config->reduce_overhead_s + memory_s(config, (double)size_bytes, config->reduce_bytes_per_s);
}
