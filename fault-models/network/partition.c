/* Every link between two parts of the fabric goes down. Each part is rerouted within itself.
 * Omits: a part that is left without a subnet manager. */
#include "fault-models/network/impair.h"

static void begin(Fault *fault, const Hooks *hooks)
{
    impair_target(fault, hooks, (Impairment){.down = true, .border_only = true});
}

const FaultModel fault_partition = {
    .name = "partition",
    .help = "Cuts off a node or the nodes under a switch; with no target, the leaves of the job's first half",
    .targets = TARGET(PART_SWITCH) | TARGET(PART_NODE) | TARGET(PART_FABRIC),
    .begin = begin,
    .end = mend_target,
};
