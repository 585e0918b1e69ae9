/* One collective as all its members share it. Here a call that differs from the others' comes to light. */
#pragma once

#include "sim/mpi/core/communicator.h"

/* What must be the same on every rank. */
typedef struct {
    Operation operation;
    int root;
    size_t size_bytes;
    MPI_Op op; /* MPI_OP_NULL unless it is predefined */
    const char *call;
} Signature;

typedef struct {
    uint64_t number; /* among the collectives of its communicator */
    Signature signature;
    int first_rank; /* of the world */
    int n_entered, n_left;
    bool mismatched, takes_no_shortcut, is_unrepeatable;
    bool is_lone; /* its collective is doomed, so that the members need no longer make the same calls */
    void *shared; /* whatever the members leave for one another */
    GDestroyNotify free_shared;
    struct RepeatedCall *repeated;
    GDestroyNotify free_repeated;
} Meeting;

/* The rank's next collective on `comm`. */
Meeting *meeting_enter(Comm *comm, const Signature *signature);
void meeting_leave(Comm *comm, Meeting *meeting);
