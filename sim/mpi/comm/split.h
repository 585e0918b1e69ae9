/* Every communicator that is made by all the members of another is made here. */
#pragma once

#include "sim/mpi/core/communicator.h"

/* As MPI_Comm_split. `out` is NULL for the colour MPI_UNDEFINED. */
int comm_split(Comm *parent, int color, int key, Comm **out);
