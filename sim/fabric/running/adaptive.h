/* Adaptive routing: of the shortest paths, the one whose busiest link would give a new flow the most. A real
 * switch sees only its own queues, but credits carry word of those beyond. */
#pragma once

#include "sim/fabric/running/state.h"

/* May replace a working path to adapter `to`. Returns whether the path is shared with other flows. */
bool adaptive_steer(Fabric *fabric, int to, Path *path);
