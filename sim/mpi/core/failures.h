/* With the shrink policy: which ranks are known to have failed, and what that means for a communicator. Every
 * survivor learns of a failure at the same instant. */
#pragma once

#include "sim/mpi/core/communicator.h"

/* One member's view of its communicator. */
typedef struct {
    bool revoked;
    int n_acknowledged; /* of the failures, from the first on */
    int n_agreements;
} MemberHealth;

typedef struct Health {
    GArray *failed; /* of int: ranks of the team, in the order in which their failures became known */
    guint n_scanned;
    MemberHealth members[];
} Health;

/* False until a failure is known or a communicator is revoked, which keeps all this off the fast path. */
extern __attribute__((visibility("hidden"))) bool failures_matter;

/* `rank` has just been stopped, and the others learn so after `delay_s`. False, with nothing done, if the job
 * does not outlive it. `what` follows "rank 3 on node3 ". */
bool failures_report(Rank *rank, double delay_s, const char *what);

/* A connection from `rank` to `peer` has used up its retries. True if one of the two is now known to have
 * failed, so that there is no other error to raise. */
bool failures_lose_connection(Rank *rank, Rank *peer, const char *reason);

/* Ranks of the world, in the order in which their failures became known. */
const int *failures_known(int *count);
bool failures_include(int world_rank);

/* Calls `changed` after each failure that becomes known. A second call with the same function does nothing.
 */
void failures_listen(void (*changed)(void));

/* Up to date, and owned by the team. */
Health *failures_of(Team *team);

/* Has `rank` look again at what it waits for. */
void failures_alert(Rank *rank);

/* MPI_ERR_REVOKED, MPI_ERR_PROC_FAILED, MPI_ERR_PROC_FAILED_PENDING or MPI_SUCCESS, for an operation that
 * needs `peer`: a rank of the communicator, MPI_ANY_SOURCE, MPI_PROC_NULL or PEER_EVERY_MEMBER. */
enum { PEER_EVERY_MEMBER = G_MININT };
int failures_check(const Comm *comm, int peer);

/* Words one of those errors, which the owner's call is about to raise. */
void failures_explain(const Comm *comm, int error, int peer);
