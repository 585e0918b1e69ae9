/* How far predictions lie from measurements. */
#pragma once

#include "sim/calibration/measurements.h"

typedef struct {
    int n_points;
    double median, p90, worst; /* of |predicted - measured| / measured */
} Accuracy;

static inline double point_error(const TimedPoint *point)
{
    return point->predicted_s / point->measured_s - 1;
}

Accuracy accuracy_of(TimingSeries *const *series, guint n_series);

/* A row for each series and one for them all. The caller frees it. */
char *accuracy_table(const GPtrArray *series);

/* A row for each point. */
bool accuracy_write_csv(const GPtrArray *series, const char *path, GError **error);

/* Such as "nccl allreduce (ring) 4x8". The caller frees it. */
char *series_label(const TimingSeries *series);
