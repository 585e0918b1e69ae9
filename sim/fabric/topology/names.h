/* The names by which users know a topology's parts.
 *   adapter: NODE/DEVICE
 *   link:    LOWER:UPPER, and LOWER:UPPER#2 and so on for further cables between the same two;
 *            also found as SWITCH[PORT] and by its adapter's name */
#pragma once

#include "sim/base/part.h"
#include "sim/fabric/topology/topology.h"

int topology_count(const Topology *topology, PartKind kind);
bool topology_find(const Topology *topology, PartKind kind, const char *name, Part *out, GError **error);

/* The caller frees each of these. */
char *topology_name(const Topology *topology, Part part);
char *topology_vertex_name(const Topology *topology, int vertex);

/* The links that touch a part, as ints. */
GArray *topology_links_of(const Topology *topology, Part part);

/* The nodes of a host list such as "node[0-3],login", as ints, in its order. */
GArray *topology_find_nodes(const Topology *topology, const char *hostlist, GError **error);
