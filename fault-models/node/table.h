/* Faults of nodes and of the processes on them. */
#pragma once

#include "fault-models/fault.h"

#define RANK_OR_NODE (TARGET(PART_RANK) | TARGET(PART_NODE))

/* NULL-terminated. */
extern const FaultModel *const node_faults[];

static inline void release_target(Fault *fault, const Hooks *hooks)
{
    hooks->job.release(hooks->job.self, &fault->cause);
}
