/* A stand-in for the simulator, to take steps with between its runs. A simulated time is a sum of costs along
 * a critical path, so it is linear in each cost until the path changes. Everything here is a logarithm: of a
 * cost (a time, or a time for each byte), and of a point's predicted time over its measured one. */
#pragma once

#include <stddef.h>

enum { MOST_COSTS = 24 };

typedef struct {
    double usual; /* where a cost stays unless the measurements say otherwise */
    double width; /* a cost this far from it weighs as much as one point that misses by 5% */
    double least, most;
} Prior;

typedef struct {
    size_t n_points, n_costs;
    Prior priors[MOST_COSTS];
    double anchor[MOST_COSTS]; /* the costs at which the shares were taken */
    double *shares; /* by point, then by cost: the part of the point's time that is due to the cost */
} Surrogate;

/* Grows like the sum of the misses' sizes, so that outliers have no more pull than other points. */
double surrogate_loss(const Surrogate *surrogate, const double *costs, const double *misses);

/* From `costs`, at which the simulator gave `misses`, finds the costs of least loss. Returns that loss. */
double surrogate_solve(const Surrogate *surrogate, const double *costs, const double *misses, double *best);
