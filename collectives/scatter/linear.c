/* Linear scatter, with equal or listed blocks.
 * Needs: nothing.
 * Cost:  (p - 1)(alpha + n beta) for blocks of n, less where small messages leave at once. */
#include "collectives/algorithms.h"
#include "collectives/patterns/star.h"

static bool make_round(const Collective *call, int lane G_GNUC_UNUSED, int index, Round *round)
{
    return star_scatter_round(call, 1, index, round);
}

const Algorithm scatter_linear = {
    .name = "linear",
    .help = "The root sends to each rank in turn",
    .length = star_serial_length,
    .round = make_round,
};
