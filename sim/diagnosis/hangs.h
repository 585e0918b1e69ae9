/* Why the ranks of an attempt were left waiting. */
#pragma once

#include "sim/diagnosis/call_timings.h"

/* After deaths_examine and links_examine, whose suspects would explain the wait. */
void hangs_examine(const AttemptTimings *attempt, const GArray *errors, GArray *suspects);
