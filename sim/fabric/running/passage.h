/* What the faults in force do to the packets on one path. */
#pragma once

#include "sim/fabric/running/state.h"

/* As fabric_route, between two adapters. */
bool passage_route(Fabric *fabric, int from, int to, Path *path);

/* Takes packets for adapter `to` along a path, counting hits. False, with the path cut short, if they are
 * lost. */
bool passage_cross(Fabric *fabric, int to, Path *path);

/* As fabric_draw_losses. */
bool passage_draw_losses(Fabric *fabric, Path *path, double bytes, bool is_last, double *resent_bytes);

/* What faults add to the latency of a path. Counts a hit for each. */
double passage_delay_s(Fabric *fabric, const Path *path);
