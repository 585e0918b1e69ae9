/* A topology laid out in tiers, nodes lowest. On a large one a spot stands for several neighbours, and a
 * line for all the links between two spots. */
#pragma once

#include "sim/fabric/topology/topology.h"

#include <stdbool.h>

typedef struct {
    double x, y; /* from 0 to 1 */
    int tier;
    int count; /* of parts */
    const char *first_name, *last_name;
    bool is_labelled;
} Spot;

typedef struct {
    int spots[2];
    int n_links, first_link;
} Line;

typedef struct {
    GArray *spots, *lines;
    int *line_of_link;
    bool is_grouped;
} FabricMap;

/* Borrows the topology's names. */
FabricMap *fabric_map_new(const Topology *topology);
void fabric_map_free(FabricMap *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FabricMap, fabric_map_free)

static inline const Spot *fabric_map_end(const FabricMap *map, guint line, int end)
{
    return &g_array_index(map->spots, Spot, g_array_index(map->lines, Line, line).spots[end]);
}
