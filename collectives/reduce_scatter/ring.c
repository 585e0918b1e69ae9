/* Ring reduce-scatter. With channels, one ring runs on each rail.
 * Needs: a commutative operation.
 * Cost:  (p - 1) alpha + n(p - 1)/p beta.
 * Omits: Open MPI's first copy of the whole input. */
#include "collectives/patterns/ring.h"
#include "collectives/algorithms.h"

static int length(const Collective *call)
{
    return MAX(call->size - 1, 1);
}

static size_t scratch_count(const Collective *call)
{
    Ring ring = ring_of(call, 0, call->input);
    return ring_reduce_scratch(&ring);
}

static bool make_round(const Collective *call, int lane, int index, Round *round)
{
    if (index >= length(call))
        return false;
    Ring ring = ring_of(call, lane, call->input);
    Place result = in_output(ring_piece(&ring, 0).offset - partition_block(&ring.blocks, call->rank).offset);
    if (call->size == 1)
        round_copy(round, in_input(0), result, call->count);
    else
        ring_reduce_step(&ring, index, BUFFER_INPUT, result, round);
    return true;
}

static int steady_until(const Collective *call, int lane G_GNUC_UNUSED, int index)
{
    return call->input.counts ? index : MAX(index, call->size - 2);
}

const Algorithm reduce_scatter_ring = {
    .name = "ring",
    .help = "Each block is summed on its way round a ring",
    .refusal = refuse_non_commutative,
    .lanes = channel_lanes,
    .scratch_count = scratch_count,
    .length = length,
    .round = make_round,
    .steady_until = steady_until,
};
