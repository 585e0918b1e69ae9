#include "sim/transport/config.h"

#include <math.h>

static const char *const stack_names[] = {"ucx", "nccl", "ideal", NULL};

/* Timeouts and retry counts are the libraries' defaults. The costs are typical of a current x86 host and GPU.
 */
static const TransportConfig stacks[] = {
    [STACK_UCX] = {STACK_UCX, 18, 7, 16384, 200e-9, 200e-9, 12e9, 6e9},
    [STACK_NCCL] = {STACK_NCCL, 20, 7, 0, 1e-6, 1e-6, 1e12, 500e9},
    [STACK_IDEAL] = {STACK_IDEAL, 18, 7, 65535, 0, 0, INFINITY, INFINITY},
};

const Param transport_params[] = {
    {"stack", PARAM_CHOICE, offsetof(TransportConfig, stack), "ucx", .choices = stack_names,
     .help = "Gives the other keys their defaults; ideal has no software costs"},
    {"timeout", PARAM_INT, offsetof(TransportConfig, timeout), .max = 31,
     .help = "A packet is sent again after 4.096us x 2^timeout; 0 means never"},
    {"retry_cnt", PARAM_INT, offsetof(TransportConfig, retry_cnt), .max = 7,
     .help = "A connection fails after retry_cnt + 1 timeouts"},
    {"eager_limit", PARAM_BYTES, offsetof(TransportConfig, eager_limit_bytes),
     .help = "The largest message that is sent without waiting for its receive"},
    {"send_overhead", PARAM_TIME, offsetof(TransportConfig, send_overhead_s),
     .help = "Processor time to send a message, which limits a rank's message rate"},
    {"receive_overhead", PARAM_TIME, offsetof(TransportConfig, receive_overhead_s),
     .help = "From a message's arrival until the receiver knows of it"},
    {"copy_rate", PARAM_RATE, offsetof(TransportConfig, copy_bytes_per_s), .min = 1,
     .help = "Speed of copies within a rank"},
    {"reduce_rate", PARAM_RATE, offsetof(TransportConfig, reduce_bytes_per_s), .min = 1,
     .help = "Speed of reductions, in bytes of result"},
    {0},
};

TransportConfig transport_config_resolve(const TransportConfig *config)
{
    TransportConfig resolved = *config;
    for (const Param *param = transport_params; param->key; param++) {
        size_t size = param->type == PARAM_INT ? sizeof(int) : sizeof(double);
        if (!param_is_set(param, config))
            memcpy((char *)&resolved + param->offset, (const char *)&stacks[config->stack] + param->offset,
                   size);
    }
    return resolved;
}
