/* A process stops, as by SIGSTOP or a hung driver. Its adapter still acknowledges packets, so no connection
 * fails. A restart replaces the process, and so ends the freeze. */
#include "fault-models/node/table.h"

static void freeze(Fault *fault, const Hooks *hooks)
{
    hooks->job.freeze(hooks->job.self, &fault->cause, fault->target);
}

const FaultModel fault_rank_freeze = {
    .name = "rank-freeze",
    .help = "A rank, or each rank of a node, stops without dying",
    .targets = RANK_OR_NODE,
    .begin = freeze,
    .end = release_target,
};
