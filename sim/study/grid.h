/* The scenarios of a sweep: every combination of the varied values, each under several seeds. */
#pragma once

#include "sim/scenario/scenario.h"

typedef struct {
    GStrv values; /* as typed, one for each key */
    Scenario *scenario;
} GridPoint;

typedef struct {
    GStrv keys;
    GPtrArray *points; /* of GridPoint; the last key changes fastest */
    GArray *seeds;     /* of int */
} Grid;

/* `varied` holds "dotted.key=a,b,c" and may be NULL. The seeds are those that it lists under "seed", or else
 * `n_seeds` from the scenario's own. Every point is checked. */
Grid *grid_new(const ScenarioRequest *request, const char *const *varied, int n_seeds, GError **error);
void grid_free(Grid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grid, grid_free)
