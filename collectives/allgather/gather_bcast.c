/* Allgatherv through rank 0, Open MPI's "default". The blocks are broadcast packed end to end.
 * Needs: listed blocks.
 * Cost:  a linear gather and a broadcast of the whole. */
#include "collectives/algorithms.h"
#include "collectives/patterns/partition.h"
#include "collectives/patterns/plan.h"

static int one_round(const Collective *call G_GNUC_UNUSED)
{
    return 1;
}

static bool repack(const Collective *call, int lane G_GNUC_UNUSED, int index G_GNUC_UNUSED, Round *round)
{
    Partition blocks = partition_of(call, call->output);
    if (call->rank == 0)
        partition_pack(&blocks, 0, BUFFER_INPUT, in_output(0), round);
    else
        partition_unpack(&blocks, 0, in_input(0), BUFFER_OUTPUT, round);
    return true;
}

static void make_plan(const Collective *call, Plan *plan)
{
    static const Algorithm repacking = {.length = one_round, .round = repack};
    Blocks blocks = call->output;
    Place spread = in_output(0), packed = in_scratch(0);
    plan->scratch_count = call->count;
    plan_add(plan, (Stage){TEAM_ALL, COLL_GATHERV, blocks.counts[call->rank], in_input(0), spread,
                           &gather_linear, blocks});
    if (call->rank == 0)
        plan_add(plan, (Stage){TEAM_ALL, COLL_ALLGATHERV, call->count, spread, packed, &repacking, blocks});
    plan_add(plan, (Stage){TEAM_ALL, COLL_BCAST, call->count, packed, packed});
    if (call->rank != 0)
        plan_add(plan, (Stage){TEAM_ALL, COLL_ALLGATHERV, call->count, packed, spread, &repacking, blocks});
}

const Algorithm allgather_gather_bcast = {
    .name = "gather-bcast",
    .help = "A linear gather, then the selector's broadcast",
    .plan = make_plan,
    .scratch_count = plan_scratch,
    .length = plan_length,
    .round = plan_round,
};
