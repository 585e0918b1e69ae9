#include "sim/mpi/core/polling.h"

#include "sim/mpi/core/ending.h"
#include "sim/mpi/core/steps.h"
#include "sim/mpi/core/world.h"

/* A poll costs what a real one does. In a long run of polls with no work between them each costs more, so
 * that a stall of seconds takes thousands of polls and not billions; the rank still learns of a message at
 * the instant it comes. */
#define POLL_S 100e-9
#define LONGEST_POLL_S 1e-3
#define WORK_S 2e-6
#define LONGEST_NAP_S 1.5
#define IDLE_S_TO_HANG 600.0
enum { MISSES_UNDONE_BY_WORK = 16, IDLE_POLLS_TO_HANG = 20000000 };

/* A probe may be a working loop's look for something that need never come, so its cost grows late. */
static const double polls_at_cost[] = {[POLL_TEST] = 30, [POLL_PROBE] = 100000};

typedef struct Polling {
    Timer timer;
    Rank *rank;
    int misses;
    double compute_s; /* the rank's, at the last miss */
    bool is_waiting;  /* it has only polled and napped since its last miss */
    double missed_s;
} Polling;

static size_t n_polling;
static int idle_polls;
static double idle_since_s;
static double progress_s, inspected_s;
static int progress_step = -1;

static void end_poll(Timer *timer)
{
    rank_interrupt(OWNER_OF(timer, Polling, timer)->rank);
}

static bool is_waiting(const Rank *rank)
{
    return rank->polling && rank->polling->is_waiting &&
           world_now_s() - rank->polling->missed_s <= LONGEST_NAP_S;
}

double polling_last_progress_s(void)
{
    double latest_s = progress_s;
    for (const Rank *rank = world.ranks; rank < world.ranks + world.n_ranks; rank++) {
        if (rank->life == RANK_ALIVE && (rank->n_moving || (timer_is_set(&rank->work) && !is_waiting(rank))))
            return world_now_s();
        if (!is_waiting(rank))
            latest_s = MAX(latest_s, rank->work_ended_s);
    }
    return latest_s;
}

/* A nap between two tests is work to the clock, so the ranks are looked over now and then. */
static bool only_naps_remain(void)
{
    if (world_now_s() - MAX(progress_s, inspected_s) <= IDLE_S_TO_HANG)
        return false;
    inspected_s = world_now_s();
    size_t n_working = 0;
    for (const Rank *rank = world.ranks; rank < world.ranks + world.n_ranks; rank++)
        n_working += timer_is_set(&rank->work);
    return world.events->n_foreground == n_polling + n_working &&
           world_now_s() - polling_last_progress_s() > IDLE_S_TO_HANG;
}

static void note_miss(Polling *polling, PollKind kind)
{
    if (!is_waiting(polling->rank) || steps_last() != progress_step)
        progress_s = world_now_s();
    progress_step = steps_last();
    polling->is_waiting = kind == POLL_TEST || polling->misses;
    polling->missed_s = world_now_s();
}

void polling_miss(Rank *rank, PollKind kind, Awaited awaited)
{
    if (!rank->polling) {
        rank->polling = g_new(Polling, 1);
        *rank->polling = (Polling){{end_poll}, rank};
    }
    Polling *polling = rank->polling;
    bool worked = rank->compute_s - polling->compute_s > WORK_S;
    polling->compute_s = rank->compute_s;
    polling->misses = CLAMP(polling->misses + (worked ? -MISSES_UNDONE_BY_WORK : 1), 0, G_MAXINT / 2);
    note_miss(polling, kind);

    bool only_polls_remain = world.events->n_foreground == n_polling && !world.events->closing;
    idle_polls = only_polls_remain ? idle_polls + 1 : 0;
    if (!only_polls_remain || !polling->misses || idle_polls == 1)
        idle_since_s = world_now_s();
    if (idle_polls == IDLE_POLLS_TO_HANG || world_now_s() - idle_since_s > IDLE_S_TO_HANG ||
        only_naps_remain()) {
        rank->blocked = true;
        rank->awaited = awaited;
        ending_hang("the ranks poll for what cannot come");
    }

    double growth = polling->misses / polls_at_cost[kind];
    double cost_s = CLAMP(POLL_S * growth * growth, POLL_S, LONGEST_POLL_S);
    events_set(world.events, &polling->timer, world_now_s() + cost_s);
    n_polling++;
    rank->wakes_on_mail = true;
    rank_block(rank, 1, awaited);
    rank->wakes_on_mail = false;
    n_polling--;
    events_cancel(world.events, &polling->timer);
}

void polling_reset(Rank *rank)
{
    if (rank->polling) {
        rank->polling->misses = 0;
        rank->polling->is_waiting = false;
    }
    idle_polls = 0;
    progress_s = world_now_s();
}
