#include "sim/transport/config.h"

#include <math.h>

#define FIELD(name) offsetof(TransportConfig, name)

static const char *const stack_names[] = {"ucx", "nccl", "ideal", NULL};

/* Timeouts and retry counts are the libraries' defaults. The costs are typical of a current x86 host; NCCL's
 * latencies are those of its own tuning model, but for Simple's network hop, which is that measured on ABCI.
 */
static const TransportConfig typical = {
    .timeout = 18,
    .retry_cnt = 7,
    .max_rails = 2,
    .network = {16384, 200e-9, 450e-9, 128, 400e-9, 12e9, 12e9, INFINITY, 400e-9, INFINITY},
    .shared_memory = {8192, 100e-9, 150e-9, 64, 100e-9, 12e9, 12e9, INFINITY, 800e-9, INFINITY},
    .node_bytes_per_s = INFINITY,
    .call_overhead_s = 100e-9,
    .copy_overhead_s = 80e-9,
    .reduce_overhead_s = 100e-9,
    .copy_bytes_per_s = 12e9,
    .reduce_bytes_per_s = 6e9,
    .cache_bytes = 1 << 20,
    .uncached_slowdown = 1,
    .nccl = {6e-6, 4 << 20, 1, INFINITY, .network = {{8e-6, 24e9}, {2.7e-6, 4e9}, {4e-6, 20e9}},
             .nvlink = {{3.4e-6, 24e9}, {0.6e-6, 4e9}, {1.9e-6, 20e9}}},
};

enum { NCCL_TIMEOUT = 20 };

const Param transport_params[] = {
    {"stack", PARAM_CHOICE, FIELD(stack), "ucx", .choices = stack_names,
     .help = "Gives the other keys their defaults; nccl's costs are the keys nccl_*; ideal has no software "
             "costs"},
    {"timeout", PARAM_INT, FIELD(timeout), .max = 31,
     .help = "A packet is sent again after 4.096us x 2^timeout; 0 means never"},
    {"retry_cnt", PARAM_INT, FIELD(retry_cnt), .max = 7,
     .help = "A connection fails after retry_cnt + 1 timeouts"},
    {"max_rails", PARAM_INT, FIELD(max_rails), .min = 1, .max = 8,
     .help = "The adapters that one large message is striped over: 2 under ucx, otherwise 1"},
    {"rail_failover", PARAM_FLAG, FIELD(rail_failover), "false",
     .help = "Whether a connection that fails on a dead adapter moves to another of its node"},

    {"eager_limit", PARAM_BYTES, FIELD(network.eager_limit_bytes),
     .help = "The largest message that crosses the network without waiting for its receive"},
    {"send_overhead", PARAM_TIME, FIELD(network.send_overhead_s),
     .help = "Processor time to send a message, which limits a rank's message rate"},
    {"receive_overhead", PARAM_TIME, FIELD(network.receive_overhead_s),
     .help = "The rest of a small message's latency: both adapters, and the receiver's software"},
    {"least_message_size", PARAM_BYTES, FIELD(least_wire_bytes),
     .help = "A smaller message takes as much of a link's time, which limits an adapter's message rate"},
    {"inline_limit", PARAM_BYTES, FIELD(network.inline_limit_bytes),
     .help = "The largest message that is written straight to the adapter"},
    {"buffer_overhead", PARAM_TIME, FIELD(network.buffer_overhead_s),
     .help = "Added latency of a larger eager message, which the adapter fetches from a buffer"},
    {"pack_rate", PARAM_RATE, FIELD(network.pack_bytes_per_s), .min = 1,
     .help = "Speed at which the sender fills the first 8KiB fragment of an eager message"},
    {"unpack_rate", PARAM_RATE, FIELD(network.unpack_bytes_per_s), .min = 1,
     .help = "Speed at which the last fragment reaches the receiver's buffer"},
    {"eager_rate", PARAM_RATE, FIELD(network.eager_bytes_per_s), .min = 1,
     .help = "The most that one eager message moves; by default only the links limit it"},
    {"rendezvous_overhead", PARAM_TIME, FIELD(network.rendezvous_overhead_s),
     .help = "Added latency of a larger message, beyond its handshake"},
    {"rendezvous_rate", PARAM_RATE, FIELD(network.rendezvous_bytes_per_s), .min = 1,
     .help = "The most that one such message moves; by default only the links limit it"},

    {"shm_eager_limit", PARAM_BYTES, FIELD(shared_memory.eager_limit_bytes),
     .help = "eager_limit inside a node"},
    {"shm_send_overhead", PARAM_TIME, FIELD(shared_memory.send_overhead_s),
     .help = "send_overhead inside a node"},
    {"shm_receive_overhead", PARAM_TIME, FIELD(shared_memory.receive_overhead_s),
     .help = "receive_overhead inside a node"},
    {"shm_inline_limit", PARAM_BYTES, FIELD(shared_memory.inline_limit_bytes),
     .help = "inline_limit inside a node"},
    {"shm_buffer_overhead", PARAM_TIME, FIELD(shared_memory.buffer_overhead_s),
     .help = "buffer_overhead inside a node"},
    {"shm_pack_rate", PARAM_RATE, FIELD(shared_memory.pack_bytes_per_s), .min = 1,
     .help = "pack_rate inside a node"},
    {"shm_unpack_rate", PARAM_RATE, FIELD(shared_memory.unpack_bytes_per_s), .min = 1,
     .help = "unpack_rate inside a node"},
    {"shm_eager_rate", PARAM_RATE, FIELD(shared_memory.eager_bytes_per_s), .min = 1,
     .help = "eager_rate inside a node"},
    {"shm_rendezvous_overhead", PARAM_TIME, FIELD(shared_memory.rendezvous_overhead_s),
     .help = "rendezvous_overhead inside a node"},
    {"shm_rendezvous_rate", PARAM_RATE, FIELD(shared_memory.rendezvous_bytes_per_s), .min = 1,
     .help = "Speed at which a rank copies large messages from others of its node, one at a time"},
    {"shm_node_rate", PARAM_RATE, FIELD(node_bytes_per_s), .min = 1,
     .help =
         "The most that all ranks of a node copy in this way together; by default there is no such limit"},

    {"call_overhead", PARAM_TIME, FIELD(call_overhead_s), .help = "Processor time to start a collective"},
    {"copy_overhead", PARAM_TIME, FIELD(copy_overhead_s),
     .help = "Processor time to start each copy within one"},
    {"reduce_overhead", PARAM_TIME, FIELD(reduce_overhead_s),
     .help = "Processor time to start each reduction"},
    {"copy_rate", PARAM_RATE, FIELD(copy_bytes_per_s), .min = 1, .help = "Speed of copies within a rank"},
    {"reduce_rate", PARAM_RATE, FIELD(reduce_bytes_per_s), .min = 1,
     .help = "Speed of reductions, in bytes of result"},
    {"cache_size", PARAM_BYTES, FIELD(cache_bytes),
     .help = "How much of a copy or a reduction runs at full speed"},
    {"uncached_slowdown", PARAM_REAL, FIELD(uncached_slowdown), .min = 1,
     .help = "How many times longer the rest takes, large messages inside a node included"},

    {"nccl_launch", PARAM_TIME, FIELD(nccl.launch_s), .help = "Time to launch a collective's kernel"},
    {"nccl_buffer", PARAM_BYTES, FIELD(nccl.buffer_bytes),
     .help = "The largest message that NCCL sends without waiting for its receive"},
    {"nccl_link_share", PARAM_REAL, FIELD(nccl.link_share), .min = 0.01, .max = 1,
     .help = "The share of a link's rate that reaches GPU memory"},
    {"nccl_p2p_rate", PARAM_RATE, FIELD(nccl.p2p_bytes_per_s), .min = 1,
     .help = "The most that each channel of an ncclSend moves over the network; by default only the links "
             "limit it"},
    {"nccl_simple_latency", PARAM_TIME, FIELD(nccl.network[FRAMING_SIMPLE].latency_s),
     .help = "What the Simple protocol adds to a hop over the network"},
    {"nccl_ll_latency", PARAM_TIME, FIELD(nccl.network[FRAMING_LL].latency_s), .help = "The same for LL"},
    {"nccl_ll128_latency", PARAM_TIME, FIELD(nccl.network[FRAMING_LL128].latency_s),
     .help = "The same for LL128"},
    {"nccl_simple_rate", PARAM_RATE, FIELD(nccl.network[FRAMING_SIMPLE].channel_bytes_per_s), .min = 1,
     .help = "The most that one channel moves over the network under Simple"},
    {"nccl_ll_rate", PARAM_RATE, FIELD(nccl.network[FRAMING_LL].channel_bytes_per_s), .min = 1,
     .help = "The same for LL"},
    {"nccl_ll128_rate", PARAM_RATE, FIELD(nccl.network[FRAMING_LL128].channel_bytes_per_s), .min = 1,
     .help = "The same for LL128"},
    {"nccl_nvlink_simple_latency", PARAM_TIME, FIELD(nccl.nvlink[FRAMING_SIMPLE].latency_s),
     .help = "nccl_simple_latency inside a node"},
    {"nccl_nvlink_ll_latency", PARAM_TIME, FIELD(nccl.nvlink[FRAMING_LL].latency_s),
     .help = "nccl_ll_latency inside a node"},
    {"nccl_nvlink_ll128_latency", PARAM_TIME, FIELD(nccl.nvlink[FRAMING_LL128].latency_s),
     .help = "nccl_ll128_latency inside a node"},
    {"nccl_nvlink_simple_rate", PARAM_RATE, FIELD(nccl.nvlink[FRAMING_SIMPLE].channel_bytes_per_s), .min = 1,
     .help = "nccl_simple_rate inside a node"},
    {"nccl_nvlink_ll_rate", PARAM_RATE, FIELD(nccl.nvlink[FRAMING_LL].channel_bytes_per_s), .min = 1,
     .help = "nccl_ll_rate inside a node"},
    {"nccl_nvlink_ll128_rate", PARAM_RATE, FIELD(nccl.nvlink[FRAMING_LL128].channel_bytes_per_s), .min = 1,
     .help = "nccl_ll128_rate inside a node"},
    {0},
};

static TransportConfig defaults_of(Stack stack)
{
    TransportConfig defaults = typical;
    defaults.stack = stack;
    if (stack != STACK_UCX)
        defaults.max_rails = 1;
    if (stack == STACK_NCCL)
        defaults.timeout = NCCL_TIMEOUT;
    if (stack == STACK_IDEAL) {
        defaults.network = defaults.shared_memory =
            (PathCosts){65535, 0, 0, 0, 0, INFINITY, INFINITY, INFINITY, 0, INFINITY};
        defaults.call_overhead_s = defaults.copy_overhead_s = defaults.reduce_overhead_s = 0;
        defaults.copy_bytes_per_s = defaults.reduce_bytes_per_s = INFINITY;
    }
    return defaults;
}

TransportConfig transport_config_resolve(const TransportConfig *config)
{
    TransportConfig resolved = defaults_of(config->stack);
    for (const Param *param = transport_params; param->key; param++) {
        size_t size = param->type == PARAM_INT || param->type == PARAM_CHOICE ? sizeof(int) : sizeof(double);
        if (param->type != PARAM_FLAG && param_is_set(param, config))
            memcpy((char *)&resolved + param->offset, (const char *)config + param->offset, size);
    }
    resolved.rail_failover = config->rail_failover;
    return resolved;
}
