/* Does to the data what some rounds of a ring would have done. */
#pragma once

#include "sim/mpi/messages/executor.h"

/* Each lane sends to the next, and the last to the first, once in each round. */
void ring_data_move(Lane *const *lanes, int n_lanes, int from_round, int to_round);
