/* Fits the costs of one library to its measurements, by running the simulator. */
#pragma once

#include "sim/calibration/knobs.h"
#include "sim/calibration/settings.h"

typedef struct {
    Library library;
    GPtrArray *series;
    double link_bytes_per_s; /* nominal */
    const Threshold
        *rules;    /* the ways of choosing algorithms to try, of which the best is kept; may be NULL */
    bool is_rough; /* stops after one pass, which is enough to compare two guesses of the hardware */
} FitRequest;

/* Starts from `settings`, and puts the results there. Keys that the user gave stay as they are. A lower
 * `loss` is a better fit. */
bool fit_library(const FitRequest *request, Settings *settings, double *loss, GError **error);
