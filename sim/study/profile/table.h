#pragma once

#include "sim/study/runs_table.h"

/* Writes profile.csv. Each RunRow is labelled with its fault and its severity. */
bool profile_table_write(const char *folder, const Batch *batch, const GArray *rows, double horizon_s,
                         GError **error);
