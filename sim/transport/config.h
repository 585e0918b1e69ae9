/* The software stack and its reliable connections, as a scenario describes them. */
#pragma once

#include "collectives/schedule.h"
#include "sim/base/param.h"

typedef enum { STACK_UCX, STACK_NCCL, STACK_IDEAL } Stack;

/* What an MPI library spends on a message, over the network or through shared memory. */
typedef struct {
    double eager_limit_bytes;
    double send_overhead_s, receive_overhead_s;
    double inline_limit_bytes, buffer_overhead_s;
    double pack_bytes_per_s, unpack_bytes_per_s;
    double eager_bytes_per_s;
    double rendezvous_overhead_s;
    double rendezvous_bytes_per_s;
} PathCosts;

/* What one hop costs NCCL under one protocol. */
typedef struct {
    double latency_s;
    double channel_bytes_per_s;
} HopCosts;

typedef struct {
    double launch_s;
    double buffer_bytes;
    double link_share;
    double p2p_bytes_per_s;
    HopCosts network[FRAMING_COUNT], nvlink[FRAMING_COUNT];
} NcclCosts;

typedef struct {
    Stack stack;
    int timeout;
    int retry_cnt;
    int max_rails;
    bool rail_failover;
    PathCosts network, shared_memory;
    double least_wire_bytes;
    double node_bytes_per_s; /* of all large messages inside a node */
    double call_overhead_s, copy_overhead_s, reduce_overhead_s;
    double copy_bytes_per_s, reduce_bytes_per_s;
    double cache_bytes, uncached_slowdown;
    NcclCosts nccl;
} TransportConfig;

extern const Param transport_params[];

/* `config` with each unset value taken from its stack. */
TransportConfig transport_config_resolve(const TransportConfig *config);
