/* Communicators. A handle is a small number that only its own rank can look up. */
#pragma once

#include "collectives/schedule.h"
#include "sim/mpi/core/rank.h"

#include <mpi.h>

/* What the members of a communicator share. */
typedef struct {
    int references;
    int size;
    int *members; /* ranks of the world */
    uint32_t context;
    NodeLayout *layout;     /* see team_layout */
    GPtrArray *meetings;    /* the collectives under way */
    uint64_t first_meeting; /* the number of the oldest of them */
    struct Health *health;  /* see failures_of */
    void *memory;           /* what shortcuts remember of its rings... */
    GDestroyNotify free_memory;
    GPtrArray *recordings; /* ...and of its other collectives */
} Team;

/* One rank's communicator. */
typedef struct Comm {
    int references;
    int rank;
    Team *team;
    Rank *owner;
    MPI_Comm handle;
    MPI_Errhandler errhandler;
    uint64_t n_collectives;
    struct CommExtras *extras; /* name, attributes and topology */
} Comm;

/* Takes `members`. */
Team *team_new(int *members, int size);
void team_unref(Team *team);
const NodeLayout *team_layout(Team *team);

/* Gives `owner` a handle for its place in `team`. */
Comm *comm_new(Rank *owner, Team *team, int rank, MPI_Errhandler errhandler);

/* NULL for a null, freed or unknown handle. */
Comm *comm_of(Rank *owner, MPI_Comm handle);

/* Frees the handle. Operations under way keep the communicator. */
void comm_close(Comm *comm);

static inline Comm *comm_ref(Comm *comm)
{
    comm->references++;
    return comm;
}

void comm_unref(Comm *comm);
