/* Two-level broadcast, as in Open MPI's han.
 * Needs: nothing.
 * Cost:  a broadcast among the nodes and one in a node.
 * Omits: han's overlap of the two levels, segment by segment. */
#include "collectives/algorithms.h"
#include "collectives/patterns/plan.h"

static void make_plan(const Collective *call, Plan *plan)
{
    plan_add(plan, (Stage){TEAM_LEADERS, COLL_BCAST, call->count, in_output(0), in_output(0)});
    plan_add(plan, (Stage){TEAM_NODE, COLL_BCAST, call->count, in_output(0), in_output(0)});
}

const Algorithm bcast_hierarchical = {
    .name = "hierarchical",
    .help = "Among the nodes, then inside each",
    .plan = make_plan,
    .scratch_count = plan_scratch,
    .length = plan_length,
    .round = plan_round,
};
