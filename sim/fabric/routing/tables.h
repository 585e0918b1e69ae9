/* The forwarding tables of a healthy fabric: for each switch and destination adapter, a port. */
#pragma once

#include "sim/fabric/routing/routing.h"
#include "sim/fabric/topology/tree.h"

enum { NO_PORT = UINT16_MAX };

/* An adapter as the switches of one level of a generated tree see it. */
typedef struct {
    int subtree;
    uint16_t port_down, port_up;
} TreeEntry;

typedef struct {
    int level; /* from 0 */
    int subtree;
    const Port *ports;
} TreePlace;

/* A generated tree's ftree tables are kept by level, since they would not fit in memory by switch. */
typedef struct Tables {
    const Topology *topology;
    Routing routing;
    uint16_t *ports;                        /* by adapter, then switch; NULL if kept by level */
    TreeEntry (*by_level)[TREE_MAX_LEVELS]; /* by adapter */
    TreePlace *places;                      /* by switch */
    int *positions;                         /* by adapter: its number from the left */
} Tables;

/* Borrows `topology`. `shape` is NULL unless the topology was generated from it. */
Tables *tables_new(const Topology *topology, const TreeShape *shape, Routing routing, GError **error);

/* Tables without an entry, for a reader to fill. */
Tables *tables_new_empty(const Topology *topology, Routing routing, GError **error);
void tables_free(Tables *tables);

static inline uint16_t *tables_entry(const Tables *tables, int index, int hca)
{
    return &tables->ports[(size_t)hca * tables->topology->n_switches + index];
}

/* NULL if switch `index` has no route to `hca`. */
static inline const Port *tables_port(const Tables *tables, int index, int hca)
{
    if (tables->ports) {
        int port = *tables_entry(tables, index, hca);
        return port == NO_PORT ? NULL : &topology_ports(tables->topology, index)[port];
    }
    const TreePlace *place = &tables->places[index];
    const TreeEntry *entry = &tables->by_level[hca][place->level];
    return &place->ports[entry->subtree == place->subtree ? entry->port_down : entry->port_up];
}
