/* Runs a grid, and writes runs.csv and summary.csv. */
#pragma once

#include "sim/study/batch.h"
#include "sim/study/grid.h"

/* With a `horizon_s` of NAN, it chooses one past every run that ended. */
bool sweep_run(const Grid *grid, Batch *batch, const char *folder, double horizon_s, GError **error);

/* The time up to which the unfinished runs of a batch count, unless the user gives one. */
double sweep_default_horizon_s(const Batch *batch);
