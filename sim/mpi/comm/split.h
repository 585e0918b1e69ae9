/* Divides the members of a communicator among new ones. */
#pragma once

#include "sim/mpi/core/communicator.h"

/* As MPI_Comm_split. `out` is NULL for the colour MPI_UNDEFINED. */
int comm_split(Comm *parent, int color, int key, Comm **out);
