/* The tables and figures with which a long run ends. */
#pragma once

#include "sim/recovery/allocation.h"

/* `prices` holds every Price. `running_s` is the length of all attempts together. */
void totals_record(const GPtrArray *prices, const Allocation *allocation, double running_s, int n_samples);
