/* Two-level reduction, as in Open MPI's han.
 * Needs: a commutative operation.
 * Cost:  a reduction in a node and one among the nodes.
 * Omits: han's overlap of the two levels, segment by segment. */
#include "collectives/algorithms.h"
#include "collectives/patterns/plan.h"

static void make_plan(const Collective *call, Plan *plan)
{
    bool is_root = call->rank == call->root;
    Place node_sum = is_root ? in_output(0) : in_scratch(0);
    plan->scratch_count = is_node_leader(call) && !is_root ? call->count : 0;
    plan_add(plan, (Stage){TEAM_NODE, COLL_REDUCE, call->count, in_input(0), node_sum});
    plan_add(plan, (Stage){TEAM_LEADERS, COLL_REDUCE, call->count, node_sum, in_output(0)});
}

const Algorithm reduce_hierarchical = {
    .name = "hierarchical",
    .help = "Inside each node, then among the nodes",
    .refusal = refuse_non_commutative,
    .plan = make_plan,
    .scratch_count = plan_scratch,
    .length = plan_length,
    .round = plan_round,
};
