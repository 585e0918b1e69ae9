/* Links, switches and nodes whose ports count errors or lose speed. */
#pragma once

#include "sim/diagnosis/port_counters.h"

void links_examine(const PortCounters *counters, GArray *suspects);

/* Moves `found`, which are links, to `suspects`. Where most links of a switch or a node fail together and in
 * one way, that part takes their place. */
void links_blame_common_ends(const PortCounters *counters, GArray *found, GArray *suspects);
