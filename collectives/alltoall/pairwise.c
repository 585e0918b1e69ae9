/* Pairwise all-to-all, with equal or listed blocks.
 * Needs: nothing.
 * Cost:  (p - 1)(alpha + n beta) for blocks of n. */
#include "collectives/algorithms.h"
#include "collectives/patterns/shift.h"

static bool make_round(const Collective *call, int lane G_GNUC_UNUSED, int index, Round *round)
{
    return shift_round(call, 1, index, round);
}

const Algorithm alltoall_pairwise = {
    .name = "pairwise",
    .help = "One send and one receive at a time",
    .round = make_round,
};
