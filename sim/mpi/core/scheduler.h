/* Runs one rank at a time. A rank that parks runs the events until some rank is ready, and hands over to it.
 */
#pragma once

#include "sim/mpi/core/rank.h"

/* Each rank's first call, once it is loaded. Returns when the rank may start. */
void scheduler_join(Rank *rank);

/* Fetches what the rank will touch first when it goes on. */
void scheduler_warm_up(const Rank *rank);

void scheduler_ready(Rank *rank);

/* Returns once the rank is ready, which a stopped rank never is. */
void scheduler_park(Rank *rank);
_Noreturn void scheduler_park_for_ever(Rank *rank);
