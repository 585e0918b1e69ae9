/* Groups. That of a communicator shares its list of members, and each needs memory for its own members only.
 */
#pragma once

#include "sim/mpi/core/communicator.h"

typedef struct {
    Team *team;
    int rank; /* of its owner, or MPI_UNDEFINED */
    const Rank *owner;
} Group;

/* NULL for a null, freed or unknown handle. */
const Group *group_of(MPI_Group handle);

int group_of_comm(const Comm *comm, MPI_Group *handle);

/* Takes `members`, which are ranks of the world. */
MPI_Group group_new(int *members, int size);
int group_free(MPI_Group *handle);

/* The rank in `team` of a rank of the world, or MPI_UNDEFINED. */
int team_find(const Team *team, int member);

/* MPI_IDENT, MPI_SIMILAR or MPI_UNEQUAL. */
int team_compare(const Team *first, const Team *second);
