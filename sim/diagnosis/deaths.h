/* Ranks and nodes that died. */
#pragma once

#include "sim/diagnosis/call_timings.h"

/* After links_examine. A dead node takes the place of its dead links among the suspects. */
void deaths_examine(const GPtrArray *attempts, const GArray *errors, GArray *suspects);
