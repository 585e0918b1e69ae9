/* Reduce-scatter through rank 0, Open MPI's "non-overlapping".
 * Needs: nothing.
 * Cost:  a reduction, and (p - 1)(alpha + n/p beta). */
#include "collectives/algorithms.h"
#include "collectives/patterns/partition.h"
#include "collectives/patterns/plan.h"

static void make_plan(const Collective *call, Plan *plan)
{
    Partition blocks = partition_of(call, call->input);
    Operation scatter = call->input.counts ? COLL_SCATTERV : COLL_SCATTER;
    size_t own_count = partition_block(&blocks, call->rank).count;
    plan->scratch_count = call->rank == 0 ? call->count : 0;
    plan_add(plan, (Stage){TEAM_ALL, COLL_REDUCE, call->count, in_input(0), in_scratch(0)});
    plan_add(plan, (Stage){TEAM_ALL, scatter, own_count, in_scratch(0), in_output(0), &scatter_linear,
                           call->input});
}

const Algorithm reduce_scatter_reduce_scatterv = {
    .name = "reduce-scatterv",
    .help = "The selector's reduction, then a linear scatter",
    .plan = make_plan,
    .scratch_count = plan_scratch,
    .length = plan_length,
    .round = plan_round,
};
