/* A run's figures and metrics as a study counts them. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/* False for a run that was refused or that the simulator failed in, which says nothing about the job. */
bool measure_is_valid(const json_t *summary);

/* A figure of summary.json or else a metric; false if the run has none of that name. A job that did not reach
 * its end counts as standing still until `horizon_s`. */
bool measure_of(const json_t *summary, const char *name, double horizon_s, double *value);

typedef struct {
    double mean, low, high; /* Student's 95% interval of the mean; NAN for one value */
} Estimate;

Estimate measure_estimate(const double *values, int n_values);
