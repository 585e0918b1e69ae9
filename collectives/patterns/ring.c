#include "collectives/patterns/ring.h"

static void pass_on(const Ring *ring, Place from, size_t sent, Place to, size_t received, Round *round)
{
    const Collective *call = ring->call;
    round_receive(round, channel_rank(call, ring->rail, ring->position - 1), to, received);
    round_send_on(round, channel_adapter(call, ring->rail),
                  channel_rank(call, ring->rail, ring->position + 1), from, sent);
}

static size_t largest_piece(const Ring *ring)
{
    return span_slice(partition_block(&ring->blocks, 0), 0, ring->n_slices).count;
}

/* Even pieces take turns in two slots a lane. Listed ones, whose largest is unknown, keep their offsets. */
static Place staging(const Ring *ring, int step, Span piece)
{
    if (ring->blocks.listed.counts)
        return in_scratch(piece.offset);
    return in_scratch((2 * ring->lane + step % 2) * largest_piece(ring));
}

size_t ring_reduce_scratch(const Ring *ring)
{
    return ring->blocks.listed.counts ? ring->call->count
                                      : 2 * channel_lanes(ring->call) * largest_piece(ring);
}

void ring_reduce_step(const Ring *ring, int step, Buffer own, Place result, Round *round)
{
    Span sent = ring_piece(ring, step + 1), received = ring_piece(ring, step + 2);
    Place partial = staging(ring, step, received), share = {own, received.offset};
    Place from = step ? staging(ring, step - 1, sent) : (Place){own, sent.offset};
    pass_on(ring, from, sent.count, partial, received.count, round);
    if (step < ring->call->size - 2) {
        round_reduce(round, share, partial, received.count);
    } else {
        round_copy(round, share, result, received.count);
        round_reduce(round, partial, result, received.count);
    }
}

void ring_gather_step(const Ring *ring, int step, Round *round)
{
    Span sent = ring_piece(ring, step), received = ring_piece(ring, step + 1);
    pass_on(ring, in_output(sent.offset), sent.count, in_output(received.offset), received.count, round);
}
