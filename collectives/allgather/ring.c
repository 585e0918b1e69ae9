/* Ring allgather, with equal or listed blocks. With channels, one ring runs on each rail.
 * Needs: nothing.
 * Cost:  (p - 1)(alpha + n beta) for blocks of n. */
#include "collectives/patterns/ring.h"
#include "collectives/algorithms.h"

static bool make_round(const Collective *call, int lane, int index, Round *round)
{
    if (index >= call->size)
        return false;
    Ring ring = ring_of(call, lane, call->output);
    if (index) {
        ring_gather_step(&ring, index - 1, round);
        return true;
    }
    Span piece = ring_piece(&ring, 0), block = partition_block(&ring.blocks, call->rank);
    round_copy(round, in_input(piece.offset - block.offset), in_output(piece.offset), piece.count);
    return true;
}

static int steady_until(const Collective *call, int lane G_GNUC_UNUSED, int index)
{
    return index == 0 || call->output.counts ? index : MAX(index, call->size);
}

const Algorithm allgather_ring = {
    .name = "ring",
    .help = "Each block travels round a ring; one ring a rail under NCCL",
    .lanes = channel_lanes,
    .length = length_of_size,
    .round = make_round,
    .steady_until = steady_until,
};
