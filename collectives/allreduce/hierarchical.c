/* Two-level allreduce, as in Open MPI's han.
 * Needs: a commutative operation.
 * Cost:  a reduction and a broadcast in a node, and an allreduce among the nodes.
 * Omits: han's overlap of the levels, segment by segment. */
#include "collectives/algorithms.h"
#include "collectives/patterns/plan.h"

static void make_plan(const Collective *call, Plan *plan)
{
    plan_add(plan, (Stage){TEAM_NODE, COLL_REDUCE, call->count, in_input(0), in_output(0)});
    plan_add(plan, (Stage){TEAM_LEADERS, COLL_ALLREDUCE, call->count, in_output(0), in_output(0)});
    plan_add(plan, (Stage){TEAM_NODE, COLL_BCAST, call->count, in_output(0), in_output(0)});
}

const Algorithm allreduce_hierarchical = {
    .name = "hierarchical",
    .help = "Reduce inside each node, allreduce among the nodes, broadcast inside each",
    .refusal = refuse_non_commutative,
    .plan = make_plan,
    .scratch_count = plan_scratch,
    .length = plan_length,
    .round = plan_round,
};
