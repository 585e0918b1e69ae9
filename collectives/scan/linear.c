/* Linear scan, inclusive or exclusive.
 * Needs: nothing.
 * Cost:  (p - 1)(alpha + n beta). */
#include "collectives/algorithms.h"
#include "collectives/patterns/steps.h"

static bool make_round(const Collective *call, int lane G_GNUC_UNUSED, int index, Round *round)
{
    bool inclusive = call->operation == COLL_SCAN;
    Place with_own = inclusive ? in_output(0) : in_scratch(0),
          before = inclusive ? in_scratch(0) : in_output(0);
    if (index == 0) {
        round_copy(round, in_input(0), with_own, call->count);
    } else if (index == 1 && call->rank > 0) {
        round_receive(round, call->rank - 1, before, call->count);
        round_reduce(round, before, with_own, call->count);
    } else if (index == 2 && call->rank < call->size - 1) {
        round_send(round, call->rank + 1, with_own, call->count);
    }
    return index <= 2;
}

const Algorithm scan_linear = {
    .name = "linear",
    .help = "The prefix passes from each rank to the next",
    .scratch_count = scratch_for_vector,
    .round = make_round,
};
