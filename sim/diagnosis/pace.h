/* Changes in the time that the job takes for an iteration. */
#pragma once

#include "sim/detection/change_points.h"
#include "sim/diagnosis/call_timings.h"

typedef struct {
    double start_s, detected_s;
    double end_s; /* of the next change, or of the last iteration */
    double before_s, after_s;
    double attempt_start_s;
} PaceChange;

/* An array of PaceChange. */
GArray *pace_find_changes(const GPtrArray *attempts, ChangeMethod method);

int pace_count_iterations(const GPtrArray *attempts);
