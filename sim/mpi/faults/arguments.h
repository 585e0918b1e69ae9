/* Flips a bit in an argument of a call. A rank whose call would then reach outside its own buffer dies of a
 * segmentation fault here. */
#pragma once

#include "fault-models/tampering.h"
#include "sim/mpi/messages/interceptor.h"

/* The HAS_ARGUMENT traits. */
unsigned arguments_of_collective(const Comm *comm, const CollectiveArguments *arguments);
unsigned arguments_of_exchange(void);

void arguments_corrupt_collective(Rank *rank, const Tampering *flip, MPI_Comm *comm,
                                  CollectiveArguments *arguments);
void arguments_corrupt_exchange(Rank *rank, const Tampering *flip, bool is_send, MPI_Comm *comm,
                                PointToPoint *arguments);
