/* A collective in which the members set something up. It costs an allgather on the fabric, while what they
 * tell one another lies in one shared block, so that the work is done once and not once a rank. */
#pragma once

#include "sim/mpi/messages/collective.h"

typedef struct {
    Request *request;
    Meeting *meeting;
} Conference;

/* Returns the shared block: a zeroed g_rc_box of `shared_bytes`, on which `release` is called when the last
 * member has left. Each kind of conference has a `release` of its own. */
void *conference_open(Conference *conference, Comm *comm, size_t told_bytes, size_t shared_bytes,
                      GDestroyNotify release);

/* Blocks until every member has come, and says whether they have. */
bool conference_hold(Conference *conference);

/* Leaves, and gives the error. */
int conference_close(Conference *conference);
