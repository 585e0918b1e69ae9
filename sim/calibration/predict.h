/* Repeats measurements in the simulator: mpi-bench runs in the same engine as any job, timing only. */
#pragma once

#include "sim/calibration/measurements.h"

typedef struct {
    const char *platform; /* a preset or a file, or NULL */
    GStrv settings;       /* as --set */
    GPtrArray *series;
    double *times_s; /* gets one for each point, series after series */
    /* Optional. Series of the shapes that it rejects are not run, and their times are left alone. */
    bool (*wants)(Shape shape);
} Prediction;

/* Uses every processor. */
bool predict(const Prediction *predictions, int n_predictions, GError **error);

/* Sets each point's `predicted_s`. */
bool predict_points(const char *platform, GStrv settings, GPtrArray *series, GError **error);

guint count_points(const GPtrArray *series);

/* Roughly how many messages the simulation of a point takes. */
double messages_for(const TimingSeries *series, const TimedPoint *point);
