/* Two-level gather, as in Open MPI's han.
 * Needs: equal blocks; the same number of consecutive ranks on every node.
 * Cost:  a gather in a node, and one of whole nodes' blocks. */
#include "collectives/algorithms.h"
#include "collectives/patterns/plan.h"

static void make_plan(const Collective *call, Plan *plan)
{
    size_t node_count = call->layout->ranks_per_node * call->count;
    plan->scratch_count = is_node_leader(call) ? node_count : 0;
    plan_add(plan, (Stage){TEAM_NODE, COLL_GATHER, call->count, in_input(0), in_scratch(0)});
    plan_add(plan, (Stage){TEAM_LEADERS, COLL_GATHER, node_count, in_scratch(0), in_output(0)});
}

const Algorithm gather_hierarchical = {
    .name = "hierarchical",
    .help = "Inside each node, then among the nodes",
    .refusal = refuse_scattered_nodes,
    .plan = make_plan,
    .scratch_count = plan_scratch,
    .length = plan_length,
    .round = plan_round,
};
