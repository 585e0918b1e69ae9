/* The subnet manager dies. The tables go on forwarding, but nothing is rerouted and no link is activated
 * until the standby has taken over or the manager is back. */
#include "fault-models/network/impair.h"

static void begin(Fault *fault, const Hooks *hooks)
{
    impair_target(fault, hooks, (Impairment){.stops_manager = true});
}

const FaultModel fault_sm_loss = {
    .name = "sm-loss",
    .help = "The subnet manager dies, so that other faults are not repaired",
    .targets = TARGET(PART_FABRIC),
    .begin = begin,
    .end = mend_target,
};
