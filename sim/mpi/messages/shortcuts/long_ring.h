/* A convoy for a ring of many ranks: it watches a few steady rounds and leaps over the rest of them. */
#pragma once

#include "sim/mpi/messages/shortcuts/convoy.h"

/* A leap that is cut short can be off by one round, so none is shorter than this. */
enum { SHORTEST_LEAP = 64 };

Convoy *long_ring_new(const Execution *execution);
