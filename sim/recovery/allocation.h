/* The nodes that a job holds: those that it runs on, and its hot spares. A node that is replaced becomes a
 * spare once it is repaired. */
#pragma once

#include "sim/fabric/platform.h"

typedef enum {
    NODE_SOUND,
    NODE_SUSPECT, /* it failed in the last attempt and is up again: it is used only for want of a spare */
    NODE_UNUSABLE,
} NodeState;

typedef struct {
    const Platform *platform;
    int n_spares; /* PARAM_UNSET for every idle node */
    int n_ranks;
    int *nodes; /* of each rank */
} Allocation;

/* For each node of the platform, whether it could take ranks now. The caller frees it. */
bool *allocation_find_spares(const Allocation *allocation, const NodeState *states);

/* Moves the ranks of nodes that are not sound onto spares, and adds each move to `moves` in words. `states`
 * has every node of the platform. False while a rank is left on a node that is unusable. */
bool allocation_mend(Allocation *allocation, const NodeState *states, GString *moves);
