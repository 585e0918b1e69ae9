/* A run's timelines, read from its folder as curves. */
#pragma once

#include "sim/report/plot.h"

typedef struct {
    GArray *by_time, *by_step; /* of Point */
} MetricSeries;

typedef struct {
    double end_s;
    GArray *samples_per_s, *steps_per_s, *steps; /* of Point, against time */
    GPtrArray *metric_names;                     /* in the order of their first values */
    GHashTable *metrics;                         /* name -> MetricSeries */
} Series;

Series *series_read(const char *folder, GError **error);
void series_free(Series *series);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Series, series_free)
