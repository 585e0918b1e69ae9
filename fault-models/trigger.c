#include "fault-models/trigger.h"

#include "sim/base/param.h"

#include <math.h>

const char *const call_names[] = {"init",      "send",           "recv",       "barrier", "bcast",  "reduce",
                                  "allreduce", "reduce-scatter", "scan",       "exscan",  "gather", "scatter",
                                  "allgather", "alltoall",       "collective", "any",     NULL};

const char *const argument_names[] = {"count",   "datatype", "op",  "root", "comm",
                                      "address", "peer",     "tag", NULL};

bool trigger_counts_calls(const Trigger *trigger)
{
    return trigger->call != PARAM_UNSET || trigger->nth != PARAM_UNSET || trigger->caller != PARAM_UNSET ||
           !isnan(trigger->min_size_bytes) || !isnan(trigger->call_share);
}

static bool is_caller(const Trigger *trigger, Part target, const WatchedCall *call)
{
    if (trigger->caller != PARAM_UNSET)
        return call->rank == trigger->caller;
    if (target.kind == PART_RANK || target.kind == PART_NODE)
        return target.index == (target.kind == PART_RANK ? call->rank : call->node);
    return true;
}

bool trigger_matches(const Trigger *trigger, Part target, unsigned needs, const WatchedCall *call)
{
    if (!is_caller(trigger, target, call) || (double)call->size_bytes < trigger->min_size_bytes)
        return false;
    switch (trigger->call) {
    case PARAM_UNSET:
        return (call->traits & (needs | IS_INIT)) == needs;
    case CALL_ANY:
        return call->kind != CALL_INIT;
    case CALL_ANY_COLLECTIVE:
        return call->traits & IS_COLLECTIVE;
    default:
        return (int)call->kind == trigger->call;
    }
}

bool trigger_selects(const Trigger *trigger, int64_t n_matches)
{
    int64_t past_first = n_matches - MAX(trigger->nth, 1);
    return past_first >= 0 && past_first % MAX(trigger->every, 1) == 0;
}
