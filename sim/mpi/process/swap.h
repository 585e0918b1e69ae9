/* Gives each rank its own copy of variables that live in a system library, by exchanging them whenever
 * another rank's code is about to run. */
#pragma once

#include "sim/mpi/core/program.h"

/* Ranks other than the one that ran last start from `initial`. A known region is left as it is. */
void swap_region(void *address, size_t size, const void *initial);

/* The same, starting from the variable's present value. */
#define SWAP_VARIABLE(variable) swap_region(&(variable), sizeof(variable), &(variable))

void swap_ranks(Rank *previous, Rank *next);
