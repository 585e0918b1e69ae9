/* Linear scatter with overlapping sends.
 * Needs: equal blocks.
 * Cost:  alpha + (p - 1) n beta for blocks of n.
 * Omits: Open MPI posts all sends at once; this posts them in batches that fill the link. */
#include "collectives/algorithms.h"
#include "collectives/patterns/star.h"

static int length(const Collective *call)
{
    return star_length(call, blocks_in_flight(call->count));
}

static bool make_round(const Collective *call, int lane G_GNUC_UNUSED, int index, Round *round)
{
    return star_scatter_round(call, blocks_in_flight(call->count), index, round);
}

const Algorithm scatter_linear_nonblocking = {
    .name = "linear-nonblocking",
    .help = "The root sends to many ranks at once",
    .length = length,
    .round = make_round,
};
