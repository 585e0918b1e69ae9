/* The checked longjmp refuses to change stacks. */
#undef _FORTIFY_SOURCE

#include "sim/mpi/core/scheduler.h"

#include "sim/base/prefetch.h"
#include "sim/mpi/core/ending.h"
#include "sim/mpi/core/guard.h"
#include "sim/mpi/core/world.h"

#include <simgrid/semaphore.h>

static Rank *first_ready, *last_ready;
static int n_joined;

void scheduler_warm_up(const Rank *rank)
{
    prefetch(rank->parked_at, -64, 1024);
    prefetch(&rank->phase, 0, sizeof *rank - offsetof(Rank, phase));
    prefetch(rank->comms, 0, 1);
}

void scheduler_ready(Rank *rank)
{
    scheduler_warm_up(rank);
    rank->next_ready = NULL;
    *(first_ready ? &last_ready->next_ready : &first_ready) = rank;
    last_ready = rank;
}

static Rank *run_events(void)
{
    Events *events = world.events;
    for (;;) {
        while (first_ready) {
            Rank *rank = first_ready;
            first_ready = rank->next_ready;
            if (rank->life == RANK_ALIVE)
                return rank;
        }
        if (G_UNLIKELY(world.n_running == 0 || (events->n_foreground == 0 && !events->closing)))
            ending_check_idle();
        if (G_UNLIKELY(guard_ticked))
            guard_report_progress();
        events_step(events);
    }
}

static Rank *next_rank(void)
{
    sigjmp_buf crash_point;
    if (sigsetjmp(crash_point, 0))
        ending_crash_now(guard_take_victim(), guard_signal());
    guard_enter_events(&crash_point);
    Rank *next = run_events();
    guard_leave_events(next);
    return next;
}

void scheduler_park(Rank *rank)
{
    Rank *next = next_rank();
    if (next == rank)
        return;
    sigjmp_buf here;
    rank->parked_at = &here;
    if (!sigsetjmp(here, 0))
        siglongjmp(*(sigjmp_buf *)next->parked_at, 1);
}

void scheduler_park_for_ever(Rank *rank)
{
    for (;;)
        scheduler_park(rank);
}

void scheduler_join(Rank *rank)
{
    if (++n_joined < world.n_ranks) {
        sigjmp_buf here;
        rank->parked_at = &here;
        /* SimGrid goes on to load the next rank. It never resumes this actor: a jump does. */
        if (!sigsetjmp(here, 0))
            sg_sem_acquire(sg_sem_init(0));
        return;
    }
    for (int i = 0; i < world.n_ranks; i++) {
        if (world.ranks[i].life == RANK_LOADING)
            world.ranks[i].life = RANK_ALIVE;
        scheduler_ready(&world.ranks[i]);
    }
    scheduler_park(rank);
}
