/* The heap blocks that each rank has asked for, since all ranks share one heap. */
#pragma once

#include "sim/mpi/core/program.h"

#include <stdint.h>

/* The bytes from `low` up to `high`. */
typedef struct {
    uintptr_t low, high;
} Extent;

/* From now on, and on this thread. */
void allocations_track(void);

/* The rank's block that holds `address`; false if it has none. */
bool allocations_find(const Rank *rank, const void *address, Extent *out);
