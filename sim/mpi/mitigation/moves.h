/* Which nodes should exchange their ranks. */
#pragma once

#include "sim/mpi/mitigation/validation.h"

/* For each node of the platform, the node to which its ranks go; NULL if no move would help. Without spares
 * the job keeps its nodes. The caller frees it. */
int *moves_plan(const Findings *findings, bool uses_spares);

/* Carries a plan out, while the ranks are paused. Returns it in words, which the caller frees. */
char *moves_make(const int *places);
