/* SHARP's aggregation tree. From each leaf it climbs by the first uplink, as high as the job needs. It does
 * not follow the subnet manager's repairs unless the platform says that it is rebuilt. */
#pragma once

#include "sim/fabric/running/state.h"

/* The channels from an adapter up to the root. */
void aggregation_climb(Fabric *fabric, int hca, Path *path);
