/* Which nodes should exchange their ranks. */
#pragma once

#include "sim/mpi/mitigation/validation.h"

typedef enum {
    MOVES_WITHIN_JOB,
    MOVES_ONTO_SPARES,
    MOVES_KEEPING_RINGS_APART /* onto spares too, so that ring edges share the fewest links */
} MoveStyle;

/* For each node of the platform, the node to which its ranks go; NULL if no move would help. The caller
 * frees it. */
int *moves_plan(const Findings *findings, MoveStyle style);

/* Carries a plan out, while the ranks are paused. Returns it in words, which the caller frees. */
char *moves_make(const int *places);
