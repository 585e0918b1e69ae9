/* What the faults in force do to the packets on one path. */
#pragma once

#include "sim/fabric/running/state.h"

/* As fabric_route, between two adapters. */
bool passage_route(Fabric *fabric, int from, int to, Path *path);

/* What faults add to the latency of a path. Counts a hit for each. */
double passage_delay_s(Fabric *fabric, const Path *path);
