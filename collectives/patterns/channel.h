/* NCCL's channels. Each crosses the network on one rail, and passes through a node's ranks in a row, starting
 * at the rank nearest to that rail. A call without channels has one lane, in rank order, on any rail. */
#pragma once

#include "collectives/layout.h"
#include "collectives/patterns/steps.h"

/* Rings and chains that share a rail behave alike, so they run as one lane. */
static inline int channel_lanes(const Collective *call)
{
    return call->channels && call->layout->n_nodes > 1 ? MIN(call->channels, call->layout->n_rails) : 1;
}

static inline int channel_rail(const Collective *call, int lane)
{
    return call->channels ? lane % call->layout->n_rails : ANY_RAIL;
}

static inline int channel_adapter(const Collective *call, int rail)
{
    return rail == ANY_RAIL ? ANY_RAIL : call->layout->rails[rail];
}

static inline int rail_first_slot(const NodeLayout *layout, int rail, int node)
{
    return rail * node_layout_ranks_on(layout, node) / layout->n_rails;
}

/* The rank that comes `depth` after the first of its node. */
static inline int rail_rank(const NodeLayout *layout, int rail, int node, int depth)
{
    int slot = wrap(rail_first_slot(layout, rail, node) + depth, node_layout_ranks_on(layout, node));
    return node_layout_rank(layout, node, slot);
}

static inline int rail_depth(const NodeLayout *layout, int rail, int rank)
{
    int node = layout->node_of[rank];
    return wrap(layout->slot_of[rank] - rail_first_slot(layout, rail, node),
                node_layout_ranks_on(layout, node));
}

static inline int channel_position(const Collective *call, int rail, int rank)
{
    if (rail == ANY_RAIL)
        return rank;
    return call->layout->node_start[call->layout->node_of[rank]] + rail_depth(call->layout, rail, rank);
}

/* Positions wrap round, once. */
static inline int channel_rank(const Collective *call, int rail, int position)
{
    position = wrap(position, call->size);
    if (rail == ANY_RAIL)
        return position;
    const NodeLayout *layout = call->layout;
    int node = layout->node_of[layout->by_node[position]];
    return rail_rank(layout, rail, node, position - layout->node_start[node]);
}
