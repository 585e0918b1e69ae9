/* Recursive-halving reduce-scatter (Thakur, Rabenseifner and Gropp, 2005).
 * Needs: a commutative operation.
 * Cost:  log2 p alpha + n(p - 1)/p beta where p is a power of two; else 2 alpha + (n + n/p) beta more. */
#include "collectives/algorithms.h"
#include "collectives/patterns/halving.h"

static bool make_round(const Collective *call, int lane G_GNUC_UNUSED, int index, Round *round)
{
    return block_halving_round(call, FARTHEST_FIRST, index, round);
}

const Algorithm reduce_scatter_recursive_halving = {
    .name = "recursive-halving",
    .help = "Halves are swapped at halving distances",
    .refusal = refuse_non_commutative,
    .scratch_count = block_halving_scratch,
    .round = make_round,
};
