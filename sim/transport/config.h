/* The software stack and its reliable connections, as a scenario describes them. */
#pragma once

#include "sim/base/param.h"

typedef enum { STACK_UCX, STACK_NCCL, STACK_IDEAL } Stack;

typedef struct {
    Stack stack;
    int timeout;
    int retry_cnt;
    double eager_limit_bytes;
    double send_overhead_s;
    double receive_overhead_s;
    double copy_bytes_per_s;
    double reduce_bytes_per_s;
} TransportConfig;

extern const Param transport_params[];

/* `config` with each unset value taken from its stack. */
TransportConfig transport_config_resolve(const TransportConfig *config);
