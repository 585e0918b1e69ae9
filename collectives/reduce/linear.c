/* Linear reduction: x0 + (x1 + (... + xp-1)).
 * Needs: nothing.
 * Cost:  (p - 1)(alpha + n beta). */
#include "collectives/algorithms.h"
#include "collectives/patterns/steps.h"

static int length(const Collective *call)
{
    return call->rank == call->root ? call->size : 1;
}

static size_t scratch_count(const Collective *call)
{
    return call->rank == call->root ? 2 * call->count : 0;
}

static bool make_round(const Collective *call, int lane G_GNUC_UNUSED, int index, Round *round)
{
    if (index >= length(call))
        return false;
    if (call->rank != call->root) {
        round_send(round, call->root, in_input(0), call->count);
        return true;
    }
    /* The sum grows in scratch, since the output may be the input. */
    int source = call->size - 1 - index;
    Place sum = in_scratch(0), operand = index ? in_scratch(call->count) : sum;
    if (source == call->root)
        operand = in_input(0);
    else
        round_receive(round, source, operand, call->count);
    if (index)
        round_reduce(round, operand, sum, call->count);
    else
        round_copy(round, operand, sum, call->count);
    if (source == 0)
        round_copy(round, sum, in_output(0), call->count);
    return true;
}

const Algorithm reduce_linear = {
    .name = "linear",
    .help = "The root adds each rank in turn, from the last to the first",
    .scratch_count = scratch_count,
    .length = length,
    .round = make_round,
};
