/* Recursive-doubling barrier. Ranks past the largest power of two report to a proxy below it.
 * Needs: nothing.
 * Cost:  floor(log2 p) alpha, and 2 alpha more unless p is a power of two. */
#include "collectives/algorithms.h"
#include "collectives/patterns/steps.h"

static int length(const Collective *call)
{
    return floor_log2(call->size) + 2;
}

static bool make_round(const Collective *call, int lane G_GNUC_UNUSED, int index, Round *round)
{
    int dimensions = floor_log2(call->size), proxy = call->rank ^ (1 << dimensions);
    bool outside = proxy < call->rank;
    if (index > 0 && index <= dimensions && !outside) {
        round_await(round, call->rank ^ (1 << (index - 1)));
        round_notify(round, call->rank ^ (1 << (index - 1)));
    } else if ((index == 0 || index == dimensions + 1) && proxy < call->size) {
        if (outside == (index == 0))
            round_notify(round, proxy);
        else
            round_await(round, proxy);
    }
    return index < length(call);
}

const Algorithm barrier_recursive_doubling = {
    .name = "recursive-doubling",
    .help = "Exchanges with partners at doubling distances",
    .length = length,
    .round = make_round,
};
