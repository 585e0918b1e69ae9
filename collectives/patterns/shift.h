/* All-to-all by shifts: in shift k, each rank sends to the rank k after it. Shift 0 is a copy. */
#pragma once

#include "collectives/patterns/partition.h"

/* Each round holds up to `batch` shifts, spread evenly so that it mixes near and far peers. Empty listed
 * blocks are not sent. */
bool shift_round(const Collective *call, int batch, int index, Round *round);
