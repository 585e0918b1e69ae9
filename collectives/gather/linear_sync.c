/* Linear gather in which no rank sends before it is asked.
 * Needs: equal blocks.
 * Cost:  (p - 1)(2 alpha + n beta) for blocks of n.
 * Omits: Open MPI's asking the next rank as soon as the first segment of a block has come. */
#include "collectives/algorithms.h"
#include "collectives/patterns/star.h"

static int length(const Collective *call)
{
    return 2 * star_serial_length(call);
}

static bool make_round(const Collective *call, int lane G_GNUC_UNUSED, int index, Round *round)
{
    if (index % 2)
        return star_gather_round(call, 1, index / 2, round);
    if (index >= length(call))
        return false;
    if (call->rank != call->root)
        round_await(round, call->root);
    else if (index / 2 != call->root)
        round_notify(round, index / 2);
    return true;
}

const Algorithm gather_linear_sync = {
    .name = "linear-sync",
    .help = "The root asks each rank in turn for its block",
    .length = length,
    .round = make_round,
};
