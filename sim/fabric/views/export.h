/* A platform in the formats of other simulators. Each function appends to `out`. */
#pragma once

#include "sim/fabric/platform.h"

/* Of a platform without a job: XML for plain smpirun, under which it times messages as the ideal stack does.
 * A healthy tree becomes a FAT_TREE cluster; any other platform gets a route for each pair of nodes, over
 * their first adapters. */
bool export_simgrid(const Platform *platform, GString *out, GError **error);

/* ibnetdiscover's records, which are also a net file for ibsim. */
bool export_ibsim(const Platform *platform, GString *out, GError **error);
