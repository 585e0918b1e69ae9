#pragma once

#include "sim/calibration/measurements.h"

/* Predicted against measured time, in SVG. The caller frees it. */
char *figure_of_accuracy(const GPtrArray *series, GError **error);
