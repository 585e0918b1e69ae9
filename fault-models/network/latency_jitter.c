/* An exponentially distributed delay, drawn for each message that crosses the target. Order is kept. */
#include "fault-models/network/impair.h"

typedef struct {
    double mean_s;
} LatencyJitter;

static const Param params[] = {
    {"mean", PARAM_TIME, offsetof(LatencyJitter, mean_s), .required = true,
     .help = "The mean of the added delay"},
    {0},
};

static void begin(Fault *fault, const Hooks *hooks)
{
    const LatencyJitter *jitter = fault->config;
    impair_target(fault, hooks, (Impairment){.jitter_s = jitter->mean_s});
}

const FaultModel fault_latency_jitter = {
    .name = "latency-jitter",
    .help = "Each message is delayed by a random time",
    .targets = ANY_NETWORK_PART | TARGET(PART_FABRIC),
    .params = params,
    .config_size = sizeof(LatencyJitter),
    .begin = begin,
    .end = mend_target,
};
