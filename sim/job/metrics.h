/* The numbers in a program's output: convergence.csv, and the final value of each. */
#pragma once

#include "sim/base/csv.h"
#include "sim/base/record.h"
#include "sim/scenario/scenario.h"

#include <jansson.h>

#define CONVERGENCE_COLUMNS "time_s,attempt,step,metric,value,rank"

typedef struct Metrics Metrics;

/* Borrows both. */
Metrics *metrics_new(const Scenario *scenario, CsvWriter *convergence);
void metrics_free(Metrics *metrics);

/* Returns how many values the line holds. `step` is for a line that names none, and may be NAN. */
int metrics_read_line(Metrics *metrics, const Record *line, int attempt, double step);

/* The samples of one step, as last printed; NAN if they never were. */
double metrics_samples(const Metrics *metrics);

/* Adds `metrics`, and warns of patterns that found nothing. For a program that serves requests, it replaces
 * `availability`. */
void metrics_summarise(const Metrics *metrics, json_t *summary);

/* For a run that skipped payloads, whose other numbers come from buffers that were never filled. */
bool metrics_keep_only_timings(const char *folder, json_t *summary, GError **error);
