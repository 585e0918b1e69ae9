/* Two-dimensional allreduce (BlueConnect; Cho et al., 2019): every rank of a node crosses the network.
 * Needs: a commutative operation; the same number k of ranks on every node.
 * Cost:  a ring reduce-scatter and allgather in a node, and an allreduce of n/k among the nodes. */
#include "collectives/algorithms.h"
#include "collectives/patterns/partition.h"
#include "collectives/patterns/plan.h"

static const char *refusal(const Collective *call)
{
    if (!call->layout->ranks_per_node)
        return "it needs the same number of ranks on every node";
    return refuse_non_commutative(call);
}

static void make_plan(const Collective *call, Plan *plan)
{
    Span own =
        span_slice((Span){0, call->count}, call->layout->slot_of[call->rank], call->layout->ranks_per_node);
    Place share = in_output(own.offset);
    plan_add(plan,
             (Stage){TEAM_NODE, COLL_REDUCE_SCATTER, call->count, in_input(0), share, &reduce_scatter_ring});
    plan_add(plan, (Stage){TEAM_SLOT, COLL_ALLREDUCE, own.count, share, share});
    plan_add(plan, (Stage){TEAM_NODE, COLL_ALLGATHERV, call->count, share, in_output(0), &allgather_ring});
}

const Algorithm allreduce_two_dimensional = {
    .name = "two-dimensional",
    .help = "Reduce-scatter inside each node, allreduce of each share among the nodes, allgather",
    .refusal = refusal,
    .plan = make_plan,
    .scratch_count = plan_scratch,
    .length = plan_length,
    .round = plan_round,
};
