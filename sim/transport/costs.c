#include "sim/transport/costs.h"

#include <math.h>

Protocol costs_protocol(const TransportConfig *config, size_t size_bytes, bool same_node, bool synchronous)
{
    (void)same_node;
    if (config->stack == STACK_IDEAL)
        return PROTOCOL_IDEAL;
    return synchronous || (double)size_bytes > config->eager_limit_bytes ? PROTOCOL_RENDEZVOUS
                                                                         : PROTOCOL_EAGER;
}

Costs costs_of_transfer(const TransportConfig *config, Cargo cargo, size_t size_bytes, bool same_node)
{
    (void)same_node;
    if (cargo == CARGO_BULK)
        return (Costs){0, config->receive_overhead_s, INFINITY};
    if (cargo == CARGO_REPLY)
        return (Costs){config->send_overhead_s, 0, INFINITY};
    double copy_s = costs_copy_s(config, size_bytes);
    return (Costs){config->send_overhead_s + copy_s, config->receive_overhead_s + copy_s, INFINITY};
}

double costs_copy_s(const TransportConfig *config, size_t size_bytes)
{
    return (double)size_bytes / config->copy_bytes_per_s;
}

double costs_reduce_s(const TransportConfig *config, size_t size_bytes)
{
    return (double)size_bytes / config->reduce_bytes_per_s;
}
