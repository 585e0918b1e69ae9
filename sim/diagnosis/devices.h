/* Ranks and nodes that spend too long outside MPI. */
#pragma once

#include "sim/diagnosis/call_timings.h"

void devices_examine(const AttemptTimings *attempt, GArray *suspects);
