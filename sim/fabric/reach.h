/* A scheduler's health check of the nodes' connections. */
#pragma once

#include "sim/fabric/fabric.h"

/* For each node, whether every adapter that a job uses there is active and joined to the largest part of its
 * rail. The caller frees the result. It sends nothing, so it misses what only traffic shows, as a black hole.
 */
bool *fabric_reachable_nodes(const Fabric *fabric);
