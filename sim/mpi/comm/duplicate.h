/* New communicators whose members are known beforehand. */
#pragma once

#include "sim/mpi/comm/group.h"
#include "sim/mpi/messages/request.h"

/* The same members in a new context. With a NULL `request` it blocks. `out` is NULL after an error. */
int comm_duplicate(Comm *parent, Comm **out, MPI_Request *request);

/* As MPI_Comm_create_group, for a member of `group`. */
int comm_found(const Comm *parent, const Group *group, int tag, Comm **out);
