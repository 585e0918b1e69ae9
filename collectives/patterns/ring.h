/* Blocks that travel round a ring, one hop a step. Both patterns take size - 1 steps. */
#pragma once

#include "collectives/patterns/channel.h"
#include "collectives/patterns/partition.h"

typedef struct {
    const Collective *call;
    Partition blocks;
    int lane, rail, position;
    int slice, n_slices; /* the part of each block that travels */
    int home;            /* the position whose block this rank holds whole */
} Ring;

static inline Ring ring_of(const Collective *call, int lane, Blocks listed)
{
    int rail = channel_rail(call, lane), position = channel_position(call, rail, call->rank);
    return (Ring){call, partition_of(call, listed), lane,    rail, position,
                  lane, channel_lanes(call),        position};
}

/* What travels of the block that belongs `behind` positions before home. */
static inline Span ring_piece(const Ring *ring, int behind)
{
    int owner = channel_rank(ring->call, ring->rail, ring->home - behind);
    return span_slice(partition_block(&ring->blocks, owner), ring->slice, ring->n_slices);
}

/* Adds this rank's share, from the vector in `own`, to each passing piece; the home piece ends at `result`.
 */
void ring_reduce_step(const Ring *ring, int step, Buffer own, Place result, Round *round);
size_t ring_reduce_scratch(const Ring *ring);

/* Spreads the home pieces through the output. */
void ring_gather_step(const Ring *ring, int step, Round *round);
