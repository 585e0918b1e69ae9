/* MPI_Finalize waits for every rank, as in Open MPI. That goes through the launcher, not over the fabric. */
#pragma once

#include "sim/mpi/core/rank.h"

/* False if one of the rank's connections failed first. */
bool finalize_rank(Rank *rank);
