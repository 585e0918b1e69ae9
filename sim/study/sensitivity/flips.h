/* Which faults a sensitivity analysis tries. */
#pragma once

#include "sim/study/sensitivity/points.h"

#include <gsl/gsl_rng.h>
#include <stdbool.h>

typedef struct {
    const PointClass *class;
    Invocation invocation;
    int bit;
    double weight;       /* the points that it stands for */
    int run;             /* its number in the batch */
    const char *outcome; /* interned */
} Flip;

double flips_count_points(const GPtrArray *classes);

/* About `n_runs` Flips: a few for each class, and the rest in proportion to its points. Within a class the
 * points are drawn at random and the bits spread evenly, so the shares are unbiased even if its points are
 * less alike than they look. */
GArray *flips_draw_by_class(const GPtrArray *classes, int n_runs, gsl_rng *random);

GArray *flips_draw_uniformly(const GPtrArray *classes, int n_runs, gsl_rng *random);

/* As --fault takes it. The caller frees it. */
char *flip_fault(const Flip *flip, int stream);
