/* Turns the records of a run, simulated or live, into its result files. */
#pragma once

#include "sim/base/record.h"
#include "sim/scenario/scenario.h"

#include <jansson.h>

typedef struct Results Results;

/* `folder` exists already. Borrows `scenario`. */
Results *results_new(const char *folder, const Scenario *scenario, GError **error);

/* Call before the records of each attempt, which end with a RECORD_END unless the run is interrupted. */
void results_begin_attempt(Results *results);
void results_take(Results *results, const Record *record);

/* Puts the rows so far on disk. */
bool results_flush(Results *results, GError **error);

/* How far the run has come. The step is NAN before the first. */
double results_time_s(const Results *results);
double results_step(const Results *results);

/* Closes the files and frees `results`. Returns the run's own figures, for verdict_add and summary_write. */
json_t *results_finish(Results *results, GError **error);
