/* A convoy for a short ring that a communicator runs again and again: it watches one whole call, and leaps
 * over later ones that are like it, whenever the ranks come, for as long as the fabric stays as it was. */
#pragma once

#include "sim/mpi/messages/shortcuts/convoy.h"

/* NULL if this call is to run message by message. */
Convoy *repeated_ring_new(const Execution *execution);
