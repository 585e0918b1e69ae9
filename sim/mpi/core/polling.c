#include "sim/mpi/core/polling.h"

#include "sim/mpi/core/ending.h"
#include "sim/mpi/core/world.h"

/* A poll costs what a real one does. In a long run of polls with no work between them each costs more, so
 * that a stall of seconds takes thousands of polls and not billions; the rank still learns of a message at
 * the instant it comes. */
#define POLL_S 100e-9
#define LONGEST_POLL_S 1e-3
#define WORK_S 2e-6
#define IDLE_S_TO_HANG 600.0
enum { MISSES_UNDONE_BY_WORK = 16, IDLE_POLLS_TO_HANG = 20000000 };

/* A probe may be a working loop's look for something that need never come, so its cost grows late. */
static const double polls_at_cost[] = {[POLL_TEST] = 30, [POLL_PROBE] = 100000};

typedef struct Polling {
    Timer timer;
    Rank *rank;
    int misses;
    double compute_s; /* the rank's, at the last miss */
} Polling;

static size_t n_polling;
static int idle_polls;
static double idle_since_s;

static void end_poll(Timer *timer)
{
    rank_interrupt(OWNER_OF(timer, Polling, timer)->rank);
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

    bool only_polls_remain = world.events->n_foreground == n_polling && !world.events->closing;
    idle_polls = only_polls_remain ? idle_polls + 1 : 0;
    if (!only_polls_remain || !polling->misses || idle_polls == 1)
        idle_since_s = world_now_s();
    if (idle_polls == IDLE_POLLS_TO_HANG || world_now_s() - idle_since_s > IDLE_S_TO_HANG) {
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
    if (rank->polling)
        rank->polling->misses = 0;
    idle_polls = 0;
}
