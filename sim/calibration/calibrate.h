#pragma once

#include "sim/calibration/measurements.h"

/* How every file that calibrate writes begins. */
#define CALIBRATED_HEADING "Calibrated on"

/* Fits a platform to the measurements, keeping the settings that are `given` (as --set; may be NULL), and
 * returns the text of its file, which the caller frees. Series that it does not use are dropped, with a note;
 * the others get their predictions. */
char *calibrate(Measurements *measurements, GStrv given, GError **error);
