/* Which ranks run on which nodes. */
#pragma once

#include "sim/fabric/config.h"
#include "sim/fabric/routing/tables.h"

typedef struct {
    int n_ranks;
    int *nodes; /* by rank */
    int most_slots;
    GArray *spares; /* of int */
} Placement;

/* Fills a zeroed placement, which the caller clears even after an error. */
bool placement_find(Placement *placement, const PlatformConfig *config, const Tables *tables, int n_ranks,
                    int seed, GError **error);
void placement_clear(Placement *placement);

/* The adapters that a job uses on a node. */
static inline int placement_node_hcas(const PlatformConfig *config, const Node *node)
{
    return config->hcas_per_node == PARAM_UNSET ? node->n_hcas : MIN(node->n_hcas, config->hcas_per_node);
}
