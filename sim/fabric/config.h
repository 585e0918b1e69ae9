/* A cluster as a scenario describes it. */
#pragma once

#include "sim/base/link_rate.h"
#include "sim/base/param.h"
#include "sim/fabric/routing/routing.h"
#include "sim/fabric/topology/rails.h"

typedef enum { PLACEMENT_BLOCK, PLACEMENT_CYCLIC, PLACEMENT_RANDOM } PlacementRule;

typedef struct {
    char *file; /* a fabric to import in place of `tree` */
    char *tables;
    char *tree;
    double oversubscription;
    Generation rate;
    double link_bytes_per_s;
    double link_latency_s;
    GStrv link_rates;
    int hcas_per_node; /* may be unset: ask platform_node_hcas */
    Rails rails;
    int routing; /* a Routing, or unset: ask the tables */

    int ranks_per_node;
    double intra_node_bytes_per_s;
    double intra_node_latency_s;
    double node_speed;
    GStrv node_speeds;
    PlacementRule placement;
    char *nodes;
    char *hostfile;
    int spare_nodes;

    double link_training_s;
    double reroute_s;
    bool sm_traps;
    double sm_sweep_s;
    bool sm_standby;
    double sm_failover_s;
    bool shield;
    double shield_s;
    bool sharp_rebuild;
    double port_interval_s;
} PlatformConfig;

extern const Param platform_params[];
