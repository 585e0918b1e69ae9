#include "sim/mpi/core/program.h"

#include "sim/mpi/core/bursts.h"
#include "sim/mpi/core/guard.h"

/* A program's other threads are outside the simulation. */
static _Thread_local __attribute__((tls_model("initial-exec"))) Rank *running;
static Rank *ran_last;
static void (*on_switch)(Rank *previous, Rank *next);

Rank *rank_running(void)
{
    return running;
}

Rank *rank_enter(const void *call_site)
{
    Rank *rank = g_steal_pointer(&running);
    if (rank->bursts)
        bursts_end(rank, call_site);
    if (G_UNLIKELY(guard_ticked))
        guard_report_progress();
    return rank;
}

void rank_leave(Rank *rank)
{
    if (rank != ran_last && on_switch)
        on_switch(ran_last, rank);
    ran_last = rank;
    if (rank->bursts)
        bursts_begin(rank);
    running = rank;
}

void rank_on_switch(void (*switched)(Rank *previous, Rank *next))
{
    on_switch = switched;
}
