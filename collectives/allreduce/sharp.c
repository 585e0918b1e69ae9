/* Allreduce inside the switches, with SHARP's streaming aggregation (Graham et al., 2020).
 * Needs: a commutative operation; the same number k of ranks on every node.
 * Cost:  a ring reduce-scatter and allgather in a node, and n/k beta through the tree, whatever the node
 * count. Omits: limits on types, operations and trees; the order of the switches' additions. */
#include "collectives/algorithms.h"
#include "collectives/offload.h"
#include "collectives/patterns/plan.h"

/* The sum is made at no cost, which also holds every rank until the last has come. Then all stream their
 * vectors, and an empty sum holds them until the slowest has ended. */
static int tree_length(const Collective *call)
{
    return 2 * allreduce_recursive_doubling.length(call) + 1;
}

static bool tree_round(const Collective *call, int lane, int index, Round *round)
{
    int sum_length = allreduce_recursive_doubling.length(call);
    if (index == sum_length && call->size > 1) {
        round_receive(round, wrap(call->rank - 1, call->size), in_scratch(0), call->count);
        round_send_on(round, RAIL_AGGREGATED, wrap(call->rank + 1, call->size), in_output(0), call->count);
    }
    if (index == sum_length)
        return true;
    Collective sum = *call;
    sum.count = index < sum_length ? call->count : 0;
    bool goes_on = allreduce_recursive_doubling.round(
        &sum, lane, index < sum_length ? index : index - sum_length - 1, round);
    for (int i = 0; i < round->length; i++)
        round->steps[i].rail = RAIL_IN_SWITCHES;
    return goes_on;
}

static const Algorithm through_tree = {
    .name = "sharp", .scratch_count = scratch_for_vector, .length = tree_length, .round = tree_round};

static const char *refusal(const Collective *call)
{
    return allreduce_two_dimensional.refusal(call);
}

static void make_plan(const Collective *call, Plan *plan)
{
    if (call->layout->ranks_per_node == 1)
        plan_add(plan, (Stage){TEAM_SLOT, COLL_ALLREDUCE, call->count, in_input(0), in_output(0)});
    else
        allreduce_two_dimensional.plan(call, plan);
    for (int i = 0; i < plan->n_stages; i++)
        if (plan->stages[i].team == TEAM_SLOT)
            plan->stages[i].algorithm = &through_tree;
}

const Algorithm allreduce_sharp = {
    .name = "sharp",
    .help = "The switches reduce each rank's share of the vector",
    .refusal = refusal,
    .plan = make_plan,
    .scratch_count = plan_scratch,
    .length = plan_length,
    .round = plan_round,
};
