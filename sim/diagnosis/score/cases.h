/* The benchmark's jobs and faults, each drawn from its own random stream. */
#pragma once

#include "sim/scenario/scenario.h"

typedef struct {
    int n_ranks;
    double noise;
    const char *layout, *stack;
} CaseShape;

/* `noise` is the deviation of a rank's compute time from step to step. */
Scenario *case_new(int seed, int index, double noise, CaseShape *shape, GError **error);
