/* A blocking collective that no rank can leave before all have come. If a call like it has been watched, the
 * ranks wait for the last one, and then the whole call is worked out at once. */
#pragma once

#include "sim/mpi/messages/executor.h"

/* As an execution starts; its rank is free from `ready_s`. If true, the execution is either finished for it
 * or given to execution_run later. */
bool repeated_call_holds(Execution *execution, double ready_s);

/* These are for an execution that has a `repeated`. */
void repeated_call_note_send(const Execution *execution, const Step *send);
void repeated_call_note_end(const Execution *execution);
void repeated_call_leave(Execution *execution);

/* A rank of the world that a held execution waits for, or -1. */
int repeated_call_absentee(const Execution *execution);
