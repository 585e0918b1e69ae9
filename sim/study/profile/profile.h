/* A program's vulnerability profile: the battery's faults against what they cost it. */
#pragma once

#include "sim/study/batch.h"

typedef struct {
    int rank;         /* that is struck, with its node; -1 for the middle one */
    double horizon_s; /* NAN for a sweep's default */
} ProfileOptions;

/* Runs the healthy job and then the battery, in place of the request's faults. Writes profile.csv. */
bool profile_run(const ScenarioRequest *request, const ProfileOptions *options, Batch *batch,
                 const char *folder, GError **error);
