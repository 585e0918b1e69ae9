/* What each detector makes of a run, given only a copy of its symptoms. */
#pragma once

#include "sim/detection/change_points.h"

#include <jansson.h>

/* Detectors are numbered: the methods of finding changes, then the whole diagnosis, then the user's. */
enum { DETECTOR_DIAGNOSE = N_CHANGE_METHODS, DETECTOR_USER, N_DETECTORS };

const char *detector_name(int detector);

/* An array with each detector's suspects. `command` may be NULL; it gets the copy as one more argument. */
json_t *answers_collect(const char *folder, const char *const *command, GError **error);
