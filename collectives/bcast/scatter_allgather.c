/* Scatter-allgather broadcast (van de Geijn; Thakur, Rabenseifner and Gropp, 2005).
 * Needs: nothing. Unless p is a power of two, the allgather is Bruck's.
 * Cost:  2 ceil(log2 p) alpha + 2n(p - 1)/p beta. */
#include "collectives/algorithms.h"
#include "collectives/patterns/partition.h"
#include "collectives/patterns/plan.h"
#include "collectives/patterns/tree.h"

static int scatter_length(const Collective *call)
{
    return ceil_log2(call->size);
}

/* From rank 0, with each block in its final place all the way. */
static bool scatter_round(const Collective *call, int lane G_GNUC_UNUSED, int index, Round *round)
{
    int bit = 1 << (scatter_length(call) - 1 - index), child = call->rank | bit;
    if (call->rank % bit || child >= call->size)
        return true;
    Partition blocks = partition_of(call, call->output);
    Span run = partition_range(&blocks, child, child + binomial_run_length(child, call->size));
    if (child == call->rank)
        round_receive(round, child - bit, in_output(run.offset), run.count);
    else
        round_send(round, child, in_output(run.offset), run.count);
    return true;
}

static void make_plan(const Collective *call, Plan *plan)
{
    static const Algorithm scatter = {.length = scatter_length, .round = scatter_round};
    const Algorithm *allgather =
        is_power_of_two(call->size) ? &allgather_recursive_doubling : &allgather_bruck;
    Span own = span_slice((Span){0, call->count}, from_root(call, call->rank), call->size);
    plan_add(plan, (Stage){TEAM_FROM_ROOT, COLL_BCAST, call->count, in_output(0), in_output(0), &scatter});
    plan_add(plan, (Stage){TEAM_FROM_ROOT, COLL_ALLGATHERV, call->count, in_output(own.offset), in_output(0),
                           allgather});
}

const Algorithm bcast_scatter_allgather = {
    .name = "scatter-allgather",
    .help = "A binomial scatter, then an allgather by doubling",
    .plan = make_plan,
    .scratch_count = plan_scratch,
    .length = plan_length,
    .round = plan_round,
};
