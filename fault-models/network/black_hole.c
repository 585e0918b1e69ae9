/* Wrong forwarding entries: packets vanish while every link stays up, so no trap tells the subnet manager. */
#include "fault-models/network/impair.h"

typedef struct {
    double share;
} BlackHole;

static const Param params[] = {
    {"share", PARAM_REAL, offsetof(BlackHole, share), "1", .min = 1e-6, .max = 1,
     .help = "The share of destinations whose packets vanish"},
    {0},
};

static void begin(Fault *fault, const Hooks *hooks)
{
    const BlackHole *hole = fault->config;
    impair_target(fault, hooks, (Impairment){.swallowed_share = hole->share});
}

const FaultModel fault_black_hole = {
    .name = "black-hole",
    .help = "A switch or a link silently drops packets, and nothing is rerouted",
    .targets = TARGET(PART_SWITCH) | TARGET(PART_LINK),
    .params = params,
    .config_size = sizeof(BlackHole),
    .begin = begin,
    .end = mend_target,
};
