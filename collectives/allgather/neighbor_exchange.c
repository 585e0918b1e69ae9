/* Neighbour-exchange allgather (Chen et al., 2005), with equal or listed blocks.
 * Needs: an even number of ranks.
 * Cost:  p/2 alpha + (p - 1) n beta for blocks of n.
 * Omits: two listed blocks travel as two messages, where Open MPI packs them into one. */
#include "collectives/algorithms.h"
#include "collectives/patterns/partition.h"

static const char *refusal(const Collective *call)
{
    return call->size % 2 ? "it needs an even number of ranks (ring takes any number)" : NULL;
}

static int length(const Collective *call)
{
    return call->size / 2 + 1;
}

/* Towards the neighbour of a step: -1 or 1. Step 0 is inside a pair of ranks. */
static int side_of(int rank, int step)
{
    return (rank + step) % 2 ? -1 : 1;
}

/* The first of the two blocks that a rank gains in a step. */
static int pair_gained(const Collective *call, int step)
{
    return wrap((call->rank & ~1) + side_of(call->rank, step) * 2 * ((step + 1) / 2), call->size);
}

static void swap_blocks(const Partition *blocks, int peer, int sent, int received, int n, Round *round)
{
    int together = blocks->listed.counts ? 1 : n;
    for (int i = 0; i < n; i += together) {
        Span in = partition_range(blocks, received + i, received + i + together);
        Span out = partition_range(blocks, sent + i, sent + i + together);
        round_receive(round, peer, in_output(in.offset), in.count);
        round_send(round, peer, in_output(out.offset), out.count);
    }
}

static bool make_round(const Collective *call, int lane G_GNUC_UNUSED, int index, Round *round)
{
    if (index >= length(call))
        return false;
    Partition blocks = partition_of(call, call->output);
    Span own = partition_block(&blocks, call->rank);
    int step = index - 1, peer = wrap(call->rank + side_of(call->rank, step), call->size);
    if (index == 0)
        round_copy(round, in_input(0), in_output(own.offset), own.count);
    else if (step == 0)
        swap_blocks(&blocks, peer, call->rank, peer, 1, round);
    else
        swap_blocks(&blocks, peer, pair_gained(call, step - 1), pair_gained(call, step), 2, round);
    return true;
}

const Algorithm allgather_neighbor_exchange = {
    .name = "neighbor-exchange",
    .help = "Two blocks at a time are swapped with each neighbour in turn",
    .refusal = refusal,
    .length = length,
    .round = make_round,
};
