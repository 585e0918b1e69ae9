/* The state that the parts of a running fabric share. Nothing outside sim/fabric includes this. */
#pragma once

#include "sim/fabric/fabric.h"
#include "sim/fabric/routing/router.h"
#include "sim/fabric/running/counters.h"

/* A fault in force. */
typedef struct {
    Cause *cause;
    Impairment impairment;
    GArray *links;          /* of int */
    GPtrArray *cross_flows; /* or NULL */
    uint64_t visit;         /* the last walk along a path that met it */
} Strike;

typedef enum {
    LINK_ACTIVE,
    LINK_DOWN,
    LINK_TRAINING,
    LINK_INIT /* up, but without data until the subnet manager has seen it */
} LinkPhase;

typedef struct {
    LinkPhase phase;
    bool trapped;      /* it is listed for the next sweep */
    bool lost_traffic; /* of the job, in this outage */
    bool reroute_told; /* in this outage */
    GSList *strikes;
    Cause *downed_by;
    double bytes_per_s; /* as it has trained */
    double trained_s, healed_s;
    Timer timer; /* of self-healing while it is down, then of training */
    Fabric *fabric;
} LinkState;

typedef struct {
    GArray *trapped, *sweeping; /* links */
    double sweep_started_s;
    Timer sweep, failover;
    GSList *losses; /* the causes that have stopped a manager */
    bool absent;
} SubnetManager;

typedef struct {
    GArray *channels; /* that have less than their link's rate */
    Timer review;
    int n_roots; /* strikes */
} CreditStall;

/* The adapters of a node that the job uses. */
typedef struct {
    int first, count;
} NodeHcas;

struct Fabric {
    const Platform *platform;
    const PlatformConfig *config;
    const Topology *topology;
    const Tables *tables;
    Events *events;
    Recorder *recorder;
    Flows *flows;
    Router *router;
    Counters *counters;
    NodeHcas *node_hcas;
    int n_slots; /* each slot of a node has a channel out and one in, numbered after those of the links; those
                    of memory come last */
    double link_latency_s;
    LinkState *links;
    bool *was_struck; /* by link; the others have been healthy throughout, and their state need not be read */
    int n_inactive;
    int n_swallowing; /* of the strikes */
    GPtrArray *strikes;
    uint64_t n_visits;
    SubnetManager manager;
    CreditStall stall;
    int n_cross_flows;
    uint64_t n_turns;       /* of adaptive routing */
    int aggregation_height; /* in links; 0 until needed */
};

/* The job does not wait for another tenant's flows, which is what tells them from its own. */
static inline bool is_cross_traffic(const Flow *flow)
{
    return flow->timer.background;
}

static inline int count_jobs_flows(const Fabric *fabric, int channel)
{
    int count;
    Flow *const *flows = flows_on(fabric->flows, channel, &count);
    int n_jobs = 0;
    for (int i = 0; i < count; i++)
        n_jobs += !is_cross_traffic(flows[i]);
    return n_jobs;
}
