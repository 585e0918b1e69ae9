/* Dissemination barrier (Hensgen, Finkel and Manber, 1988), which Open MPI names after Bruck.
 * Needs: nothing.
 * Cost:  ceil(log2 p) alpha. */
#include "collectives/algorithms.h"
#include "collectives/patterns/steps.h"

static int length(const Collective *call)
{
    return ceil_log2(call->size);
}

static bool make_round(const Collective *call, int lane G_GNUC_UNUSED, int index, Round *round)
{
    if (index >= length(call))
        return false;
    round_await(round, wrap(call->rank - (1 << index), call->size));
    round_notify(round, wrap(call->rank + (1 << index), call->size));
    return true;
}

const Algorithm barrier_bruck = {
    .name = "bruck",
    .help = "Dissemination: each rank signals at doubling distances",
    .length = length,
    .round = make_round,
};
