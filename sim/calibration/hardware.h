/* What the measurements show of the adapters, where the user has not said. */
#pragma once

#include "sim/calibration/measurements.h"
#include "sim/calibration/settings.h"
#include "sim/fabric/config.h"

enum { MOST_GUESSES = 5 };

typedef struct {
    int n_adapters;
    Generation generation;
} Hardware;

/* The adapters that could have carried the measured traffic and agree with the user's settings, `given`; the
 * likeliest come first. Returns how many guesses there are. Only NCCL's results can tell several apart. */
int hardware_guess(const GPtrArray *series, const PlatformConfig *given, const Settings *settings,
                   Hardware guesses[MOST_GUESSES]);

void hardware_put(Hardware hardware, Origin origin, Settings *settings);
double hardware_link_bytes_per_s(Hardware hardware);

int most_ranks_per_node(const GPtrArray *series);
