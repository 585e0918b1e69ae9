/* Another tenant's traffic: flows that never end, and share links fairly with the job's. */
#pragma once

#include "sim/fabric/running/state.h"

/* Starts `impairment->cross_flows` flows: each way on every link of a link or a switch; towards a node or an
 * adapter from other nodes; or between random nodes of the fabric. They stop when the array is freed. */
GPtrArray *cross_traffic_start(Fabric *fabric, Part part, const Impairment *impairment, Cause *cause);

/* Counts a hit for each tenant that has a flow on the path. */
void cross_traffic_count_hits(Fabric *fabric, const Path *path);
