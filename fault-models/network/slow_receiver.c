/* An adapter returns credits slowly, as behind a degraded PCIe slot. The buffers before it fill.
 * Omits: virtual lanes, and the switches' discarding of packets that have waited too long. */
#include "fault-models/network/impair.h"

typedef struct {
    double share;
} SlowReceiver;

static const Param params[] = {
    {"share", PARAM_REAL, offsetof(SlowReceiver, share), "0.1", .min = 1e-6, .max = 1,
     .help = "The share of its link's rate that it can take in"},
    {0},
};

static void begin(Fault *fault, const Hooks *hooks)
{
    const SlowReceiver *config = fault->config;
    impair_target(fault, hooks, (Impairment){.drain_share = config->share});
}

const FaultModel fault_slow_receiver = {
    .name = "slow-receiver",
    .help = "A node takes packets in slowly, and the stall spreads to unrelated flows",
    .targets = TARGET(PART_NODE) | TARGET(PART_HCA),
    .params = params,
    .config_size = sizeof(SlowReceiver),
    .begin = begin,
    .end = mend_target,
};
