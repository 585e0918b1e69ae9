/* The copies and reductions of a whole collective, in an order that gives the schedule's own results. */
#pragma once

#include "sim/mpi/messages/executor.h"

/* NULL if the schedule is too long or cannot be walked. */
GArray *data_tape_new(const Collective *call);

/* `executions` are by rank, and none has begun. */
void data_tape_play(const GArray *tape, Execution *const *executions);
