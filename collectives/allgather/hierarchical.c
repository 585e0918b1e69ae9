/* Two-level allgather, as in Open MPI's han.
 * Needs: equal blocks; the same number of consecutive ranks on every node.
 * Cost:  a gather in a node, an allgather of whole nodes' blocks, and a broadcast of everything in a node. */
#include "collectives/algorithms.h"
#include "collectives/patterns/plan.h"

static void make_plan(const Collective *call, Plan *plan)
{
    size_t node_count = call->layout->ranks_per_node * call->count;
    Place node_blocks = in_output(call->layout->node_of[call->rank] * node_count);
    plan_add(plan, (Stage){TEAM_NODE, COLL_GATHER, call->count, in_input(0), node_blocks});
    plan_add(plan, (Stage){TEAM_LEADERS, COLL_ALLGATHER, node_count, node_blocks, in_output(0)});
    plan_add(plan, (Stage){TEAM_NODE, COLL_BCAST, call->size * call->count, in_output(0), in_output(0)});
}

const Algorithm allgather_hierarchical = {
    .name = "hierarchical",
    .help = "Gather inside each node, allgather among the nodes, broadcast inside each",
    .refusal = refuse_scattered_nodes,
    .plan = make_plan,
    .scratch_count = plan_scratch,
    .length = plan_length,
    .round = plan_round,
};
