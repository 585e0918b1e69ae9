/* Allreduce through rank 0, Open MPI's "nonoverlapping".
 * Needs: nothing.
 * Cost:  a reduction and a broadcast. */
#include "collectives/algorithms.h"
#include "collectives/patterns/plan.h"

static void make_plan(const Collective *call, Plan *plan)
{
    plan_add(plan, (Stage){TEAM_ALL, COLL_REDUCE, call->count, in_input(0), in_output(0)});
    plan_add(plan, (Stage){TEAM_ALL, COLL_BCAST, call->count, in_output(0), in_output(0)});
}

const Algorithm allreduce_reduce_bcast = {
    .name = "reduce-bcast",
    .help = "The selector's reduction, then its broadcast",
    .plan = make_plan,
    .scratch_count = plan_scratch,
    .length = plan_length,
    .round = plan_round,
};
