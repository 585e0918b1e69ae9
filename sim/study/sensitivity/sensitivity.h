/* Flips one bit in a sample of a program's MPI calls, a run each, and tallies the outcomes. */
#pragma once

#include "sim/study/batch.h"

typedef struct {
    int n_runs;
    bool is_uniform;              /* no classes */
    const char *const *arguments; /* those to strike; NULL for all */
} SensitivityOptions;

typedef struct {
    double n_points;
    int n_classes, n_runs;
} SensitivityCounts;

/* Writes runs.csv and shares.csv into `folder`, which is the batch's. Changes `scenario`. */
bool sensitivity_run(Scenario *scenario, const SensitivityOptions *options, Batch *batch, const char *folder,
                     SensitivityCounts *counts, GError **error);
