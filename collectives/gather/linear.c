/* Linear gather, with equal or listed blocks.
 * Needs: nothing.
 * Cost:  (p - 1)(alpha + n beta) for blocks of n, less where small messages arrive early. */
#include "collectives/algorithms.h"
#include "collectives/patterns/star.h"

static bool make_round(const Collective *call, int lane G_GNUC_UNUSED, int index, Round *round)
{
    return star_gather_round(call, 1, index, round);
}

const Algorithm gather_linear = {
    .name = "linear",
    .help = "The root receives from each rank in turn",
    .length = star_serial_length,
    .round = make_round,
};
