/* Recursive-doubling allgather.
 * Needs: blocks that lie end to end; a power of two of ranks.
 * Cost:  log2 p alpha + (p - 1) n beta for blocks of n. */
#include "collectives/algorithms.h"
#include "collectives/patterns/partition.h"

static const char *refusal(const Collective *call)
{
    return is_power_of_two(call->size) ? NULL : "it needs a power of two of ranks (bruck takes any number)";
}

static int length(const Collective *call)
{
    return floor_log2(call->size) + 1;
}

static bool make_round(const Collective *call, int lane G_GNUC_UNUSED, int index, Round *round)
{
    if (index >= length(call))
        return false;
    Partition blocks = partition_of(call, call->output);
    int width = 1 << MAX(index - 1, 0), first = call->rank & -width;
    Span held = partition_range(&blocks, first, first + width);
    if (index == 0) {
        round_copy(round, in_input(0), in_output(held.offset), held.count);
        return true;
    }
    Span missing = partition_range(&blocks, first ^ width, (first ^ width) + width);
    round_receive(round, call->rank ^ width, in_output(missing.offset), missing.count);
    round_send(round, call->rank ^ width, in_output(held.offset), held.count);
    return true;
}

const Algorithm allgather_recursive_doubling = {
    .name = "recursive-doubling",
    .help = "Runs of blocks are swapped at doubling distances",
    .refusal = refusal,
    .length = length,
    .round = make_round,
};
