/* Linear allreduce through rank 0.
 * Needs: nothing.
 * Cost:  p alpha + 2(p - 1) n beta. */
#include "collectives/algorithms.h"
#include "collectives/patterns/plan.h"

static void make_plan(const Collective *call, Plan *plan)
{
    plan_add(plan, (Stage){TEAM_ALL, COLL_REDUCE, call->count, in_input(0), in_output(0), &reduce_linear});
    plan_add(plan, (Stage){TEAM_ALL, COLL_BCAST, call->count, in_output(0), in_output(0), &bcast_linear});
}

const Algorithm allreduce_linear = {
    .name = "linear",
    .help = "A linear reduction and a linear broadcast",
    .plan = make_plan,
    .scratch_count = plan_scratch,
    .length = plan_length,
    .round = plan_round,
};
