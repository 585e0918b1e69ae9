#pragma once

#include "collectives/schedule.h"

/* `nodes` gives each rank's node, under any numbering. The two rates start as HDR and NVLink. */
NodeLayout *node_layout_new(const int *nodes, int size, int n_rails);
void node_layout_free(NodeLayout *layout);

static inline int node_layout_ranks_on(const NodeLayout *layout, int node)
{
    return layout->node_start[node + 1] - layout->node_start[node];
}

static inline int node_layout_rank(const NodeLayout *layout, int node, int slot)
{
    return layout->by_node[layout->node_start[node] + slot];
}
