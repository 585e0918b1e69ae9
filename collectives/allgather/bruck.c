/* Bruck's allgather (Bruck et al., 1997), with equal or listed blocks.
 * Needs: nothing.
 * Cost:  ceil(log2 p) alpha + (p - 1) n beta for blocks of n, and a copy of the whole. */
#include "collectives/algorithms.h"
#include "collectives/patterns/partition.h"

static int length(const Collective *call)
{
    return ceil_log2(call->size) + 2;
}

static size_t scratch_count(const Collective *call)
{
    return call->operation == COLL_ALLGATHER ? call->size * call->count : call->count;
}

/* Scratch holds the blocks in order from this rank's own. */
static bool make_round(const Collective *call, int lane G_GNUC_UNUSED, int index, Round *round)
{
    Partition blocks = partition_of(call, call->output);
    int last = length(call) - 1;
    if (index == 0) {
        round_copy(round, in_input(0), in_scratch(0), partition_block(&blocks, call->rank).count);
    } else if (index < last) {
        int held = 1 << (index - 1), n = MIN(held, call->size - held),
            source = wrap(call->rank + held, call->size);
        round_receive(round, source, in_scratch(partition_sum(&blocks, call->rank, held)),
                      partition_sum(&blocks, source, n));
        round_send(round, wrap(call->rank - held, call->size), in_scratch(0),
                   partition_sum(&blocks, call->rank, n));
    } else if (index == last) {
        partition_unpack(&blocks, call->rank, in_scratch(0), BUFFER_OUTPUT, round);
    }
    return index <= last;
}

const Algorithm allgather_bruck = {
    .name = "bruck",
    .help = "Runs of blocks pass at doubling distances, for any number of ranks",
    .scratch_count = scratch_count,
    .length = length,
    .round = make_round,
};
