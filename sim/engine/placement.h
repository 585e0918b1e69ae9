/* Where a restarted job runs. */
#pragma once

#include "sim/engine/carry.h"

#include <stdbool.h>

#define PLACEMENT_FAILURE "the job's nodes never came back"

/* Moves the ranks of nodes that crashed or that the fabric cannot reach onto spares, and lets time pass until
 * every node of the job is usable. False if that never happens. */
bool placement_renew(Carry *carry);
