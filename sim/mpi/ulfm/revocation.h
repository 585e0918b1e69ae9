/* Revoking a communicator. */
#pragma once

#include "sim/mpi/core/communicator.h"

/* At the owner's own time. It takes effect there at once, and at each other member when a notice comes. */
void revocation_start(Comm *comm);
