/* The links to cut so that a fabric falls into two parts. Each function returns them as ints. */
#pragma once

#include "sim/fabric/topology/topology.h"

/* Parts the leaves under a switch, with the switches that serve them alone, from the rest. */
GArray *border_of_subtree(const Topology *topology, int root);

/* Parts the leaves of `nodes` (ints) from the other leaves. Switches that serve both sides are shared out. */
GArray *border_of_nodes(const Topology *topology, const GArray *nodes);
