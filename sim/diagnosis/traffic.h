/* Links that carry more than the job sends, and ports that wait for credits. */
#pragma once

#include "sim/diagnosis/call_timings.h"
#include "sim/diagnosis/port_counters.h"

/* After links_examine: a link that is already a suspect, or that took a dead one's traffic, is busy for that
 * reason. */
void traffic_examine(const PortCounters *counters, const AttemptTimings *attempt, GArray *suspects);

/* The port whose share of time without credits rose most from before `change_s` to after it. NULL if none
 * rose much. */
const PortHistory *traffic_most_held_up(const PortCounters *counters, double start_s, double change_s,
                                        double end_s);
