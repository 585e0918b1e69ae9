/* A one-way delay, added once to each message that crosses the target. Bandwidth and order are kept. */
#include "fault-models/network/impair.h"

typedef struct {
    double add_s;
} LatencySpike;

static const Param params[] = {
    {"add", PARAM_TIME, offsetof(LatencySpike, add_s), .required = true, .help = "The added one-way delay"},
    {0},
};

static void begin(Fault *fault, const Hooks *hooks)
{
    const LatencySpike *spike = fault->config;
    impair_target(fault, hooks, (Impairment){.add_latency_s = spike->add_s});
}

const FaultModel fault_latency_spike = {
    .name = "latency-spike",
    .help = "Messages over a link, a switch, a node's adapters or the whole fabric are delayed",
    .targets = ANY_NETWORK_PART | TARGET(PART_FABRIC),
    .params = params,
    .config_size = sizeof(LatencySpike),
    .begin = begin,
    .end = mend_target,
};
