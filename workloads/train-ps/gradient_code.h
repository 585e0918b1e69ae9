/* Gradient coding by repetition (Tandon et al., 2017). The workers form s + 1 teams and each team covers the
 * whole batch, so s missing workers always leave a whole team. All coefficients are 1: decoding adds no
 * rounding error. When s + 1 divides the workers this is fractional repetition, and teams can stand in for
 * each other in part. */
#pragma once

#include "../common/job.h"

/* The samples of a batch that `worker` computes on. */
Range code_columns(int batch, int n_workers, int n_tolerated, int worker);

/* Looks among the workers that have `replied` for some whose columns make up the batch exactly once. Returns
 * how many it put in `chosen`, or 0. */
int code_decode(int batch, int n_workers, const Range *columns, const bool *replied, int *chosen);
