/* A run's timelines, read from its folder as curves against time. */
#pragma once

#include "sim/report/plot.h"

typedef struct {
    double end_s;
    GArray *samples_per_s, *steps_per_s, *steps; /* of Point */
    GPtrArray *metric_names;                     /* in the order of their first values */
    GHashTable *metrics;                         /* name -> GArray of Point */
} Series;

Series *series_read(const char *folder, GError **error);
void series_free(Series *series);
