/* The benchmark: seeded runs whose faults are known, and how well each detector finds them. */
#pragma once

#include "sim/study/batch.h"

typedef struct {
    int seed, n_runs;
    const double *noises; /* dealt to the runs by tens */
    int n_noises;
    const char *const *detector; /* the user's command; may be NULL */
} ScoreOptions;

/* Writes runs.csv and scores.csv in `folder`, which is the batch's. */
bool score_run(const ScoreOptions *options, Batch *batch, const char *folder, GError **error);
