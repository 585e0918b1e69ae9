/* A rank's own time. Its code runs ahead of the clock: compute piles up as pending work, and what the code
 * does meanwhile waits in line behind that work, so that it takes effect when the rank would have done it. */
#pragma once

#include "sim/base/cause.h"
#include "sim/base/events.h"
#include "sim/mpi/core/program.h"

#include <glib.h>

typedef struct Action {
    void (*run)(Rank *rank, struct Action *action);
    struct Action *next;
    double work_s; /* that comes before it */
} Action;

typedef enum { RANK_LOADING, RANK_ALIVE, RANK_FINISHED, RANK_DEAD } RankLife;
typedef enum { MPI_NOT_STARTED, MPI_STARTED, MPI_FINALIZED } MpiPhase;

/* What a blocked rank waits for, in words that follow "waits in MPI_Recv ". */
typedef struct {
    void (*describe)(const void *subject, GString *text);
    const void *subject;
    bool heeds_failures; /* the wait is interrupted by a failure or a revocation, under ULFM */
} Awaited;

struct Rank {
    /* What every message touches comes first, in one cache line. */
    _Alignas(64) int index;
    int node;
    RankLife life;
    int n_moving; /* its messages that are under way */
    Action *first_action;
    double accounted_s, compute_s, wait_s, transfer_s;
    int signals_needed;
    bool blocked;
    bool wakes_on_mail; /* it probes or polls */
    bool cut_off;       /* a connection failed, and no call has said so yet */

    MpiPhase phase;
    int thread_level;
    int step; /* the last step that it printed or, through a message, heard of */
    const char *call;
    const char *error_detail; /* interned; says more than the class of the error that is being returned */

    double pending_s;
    Action *last_action;
    Timer work;
    double work_since_s, work_ended_s, slowdown;
    GSList *slowed_by; /* of Cause */
    Action pause;

    Awaited awaited;
    Rank *next_ready;
    void *parked_at, *crash_point; /* each a sigjmp_buf */
    struct Comm **comms;           /* by handle */
    unsigned n_comms;
    struct Polling *polling;
    struct Bursts *bursts;
    int clock_reads; /* in a row, with nothing between them */
    const char *host_name;
    Process *process;
};

void rank_init(Rank *rank, int index, int node, const char *host_name);

/* Runs `action` when the work so far is done: at once if there is none, never if the rank dies first. */
void rank_defer(Rank *rank, Action *action);

static inline bool rank_is_settled(const Rank *rank)
{
    return rank->pending_s == 0 && !rank->first_action;
}

/* Settles, and waits for `n_signals` calls of rank_signal, counted from now. */
void rank_block(Rank *rank, int n_signals, Awaited awaited);
void rank_signal(Rank *rank);

/* Ends a rank_block early, as soon as the rank has settled. */
void rank_interrupt(Rank *rank);

/* Also stretches the work that is under way. */
void rank_set_slowdown(Rank *rank, double slowdown);

/* A message of the rank starts (1) or stops (-1) moving. */
void rank_count_moving(Rank *rank, int change);

/* So much of its waiting up to now was really for messages of its own. */
void rank_count_as_transfer(Rank *rank, double seconds);

/* Brings compute_s, wait_s and transfer_s up to now. */
void rank_account(Rank *rank);

/* Stops the rank for good, with its pending work undone. */
void rank_stop(Rank *rank, RankLife life);
