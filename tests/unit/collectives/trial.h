/* One collective call on every rank, interpreted and compared with the serial result. */
#pragma once

#include "tests/unit/collectives/interpreter.h"

typedef enum { PLACED_BLOCK, PLACED_CYCLIC, PLACED_RAGGED, PLACEMENT_COUNT } Placement;

typedef struct {
    Operation operation;
    const char *selector;  /* NULL for the default */
    const char *algorithm; /* NULL for the selector's choice */
    int size, root;
    size_t count; /* of the vector, or of a block, or the most in a listed block */
    size_t
        element_bytes; /* what the selector is told, so that few elements reach the rules for large sizes */
    size_t segment_bytes; /* replaces the selector's, unless 0 */
    bool non_commutative, in_place;
    bool listed; /* reduce-scatter with listed blocks */
    Placement placement;
    int ranks_per_node, n_rails;
    Costs costs;
} Trial;

typedef struct {
    bool refused;
    double time;
} Outcome;

/* Fails the test unless the call is refused or gives the serial result. */
Outcome trial_run(const Trial *trial);

/* The caller frees it. */
NodeLayout *trial_layout(const Trial *trial);

/* Rank 0's call after selection; its algorithm is NULL if the call is refused. */
Collective trial_select(const Trial *trial, const NodeLayout *layout, GError **error);
