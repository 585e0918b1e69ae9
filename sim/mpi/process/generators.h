/* Each rank's random numbers. */
#pragma once

#include "sim/mpi/process/state.h"

/* What stands in for the kernel's entropy: it follows from the seed, the attempt and the rank. */
void generators_fill(Process *process, void *bytes, size_t size);
