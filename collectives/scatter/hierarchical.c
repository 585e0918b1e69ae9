/* Two-level scatter, as in Open MPI's han.
 * Needs: equal blocks; the same number of consecutive ranks on every node.
 * Cost:  a scatter of whole nodes' blocks, and one in a node. */
#include "collectives/algorithms.h"
#include "collectives/patterns/plan.h"

static void make_plan(const Collective *call, Plan *plan)
{
    size_t node_count = call->layout->ranks_per_node * call->count;
    bool is_root = call->rank == call->root;
    Place node_blocks = is_root ? in_input(call->layout->node_of[call->rank] * node_count) : in_scratch(0);
    plan->scratch_count = is_node_leader(call) && !is_root ? node_count : 0;
    plan_add(plan, (Stage){TEAM_LEADERS, COLL_SCATTER, node_count, in_input(0), node_blocks});
    plan_add(plan, (Stage){TEAM_NODE, COLL_SCATTER, call->count, node_blocks, in_output(0)});
}

const Algorithm scatter_hierarchical = {
    .name = "hierarchical",
    .help = "Among the nodes, then inside each",
    .refusal = refuse_scattered_nodes,
    .plan = make_plan,
    .scratch_count = plan_scratch,
    .length = plan_length,
    .round = plan_round,
};
