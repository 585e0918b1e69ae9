/* Scan by doubling (Hillis and Steele, 1986), inclusive or exclusive.
 * Needs: nothing.
 * Cost:  ceil(log2 p)(alpha + n beta). */
#include "collectives/algorithms.h"
#include "collectives/patterns/steps.h"

static size_t scratch_count(const Collective *call)
{
    return call->operation == COLL_SCAN ? call->count : 2 * call->count;
}

static bool make_round(const Collective *call, int lane G_GNUC_UNUSED, int index, Round *round)
{
    if (index > ceil_log2(call->size))
        return false;
    bool inclusive = call->operation == COLL_SCAN;
    Place with_own = inclusive ? in_output(0) : in_scratch(call->count), before = in_scratch(0);
    if (index == 0) {
        round_copy(round, in_input(0), with_own, call->count);
        return true;
    }
    int distance = 1 << (index - 1);
    if (call->rank + distance < call->size)
        round_send(round, call->rank + distance, with_own, call->count);
    if (call->rank < distance)
        return true;
    round_receive(round, call->rank - distance, before, call->count);
    round_reduce(round, before, with_own, call->count);
    if (!inclusive && distance == 1)
        round_copy(round, before, in_output(0), call->count);
    else if (!inclusive)
        round_reduce(round, before, in_output(0), call->count);
    return true;
}

const Algorithm scan_recursive_doubling = {
    .name = "recursive-doubling",
    .help = "Prefixes pass at doubling distances",
    .scratch_count = scratch_count,
    .round = make_round,
};
