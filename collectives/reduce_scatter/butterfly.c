/* Butterfly reduce-scatter (Traeff, 2005): the largest messages go to the nearest ranks.
 * Needs: a commutative operation.
 * Cost:  (log2 p + 1) alpha + n beta where p is a power of two; else about alpha + n beta more. */
#include "collectives/algorithms.h"
#include "collectives/patterns/halving.h"

static bool make_round(const Collective *call, int lane G_GNUC_UNUSED, int index, Round *round)
{
    return block_halving_round(call, NEAREST_FIRST, index, round);
}

const Algorithm reduce_scatter_butterfly = {
    .name = "butterfly",
    .help = "Halves are swapped at doubling distances; a last exchange sorts the blocks",
    .refusal = refuse_non_commutative,
    .scratch_count = block_halving_scratch,
    .round = make_round,
};
