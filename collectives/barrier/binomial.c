/* Binomial-tree barrier, Open MPI's "tree".
 * Needs: nothing.
 * Cost:  2 ceil(log2 p) alpha at most. */
#include "collectives/algorithms.h"
#include "collectives/patterns/steps.h"

static int length(const Collective *call)
{
    return 2 * ceil_log2(call->size);
}

static bool make_round(const Collective *call, int lane G_GNUC_UNUSED, int index, Round *round)
{
    if (index >= length(call))
        return false;
    bool rising = index < length(call) / 2;
    int bit = 1 << (rising ? index : length(call) - 1 - index), peer = call->rank ^ bit;
    if (call->rank % bit || peer >= call->size)
        return true;
    if (rising == (peer < call->rank))
        round_notify(round, peer);
    else
        round_await(round, peer);
    return true;
}

const Algorithm barrier_binomial = {
    .name = "binomial",
    .help = "Up and down a binomial tree",
    .length = length,
    .round = make_round,
};
