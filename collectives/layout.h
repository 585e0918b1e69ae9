#pragma once

#include "collectives/schedule.h"

/* `nodes` gives each rank's node, under any numbering. A node uses its first adapters, one for each rank at
 * most. The two rates start as those of HDR and NVLink. */
NodeLayout *node_layout_new(const int *nodes, int size, int n_rails);
void node_layout_free(NodeLayout *layout);

/* Uses the adapters of the first node's own ranks instead, so that groups that share nodes share no rail. */
void node_layout_set_rails(NodeLayout *layout, const int *rail_of_rank);

static inline int node_layout_ranks_on(const NodeLayout *layout, int node)
{
    return layout->node_start[node + 1] - layout->node_start[node];
}

static inline int node_layout_rank(const NodeLayout *layout, int node, int slot)
{
    return layout->by_node[layout->node_start[node] + slot];
}
