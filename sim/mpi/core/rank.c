#include "sim/mpi/core/rank.h"

#include "sim/mpi/core/guard.h"
#include "sim/mpi/core/scheduler.h"
#include "sim/mpi/core/world.h"

#define CLOCK_READ_S 25e-9
#define LONGEST_CLOCK_READ_S 10e-6
enum { FREE_CLOCK_READS = 4, CLOCK_READS_AT_COST = 1000 };

static void finish_work(Timer *timer);

static void do_nothing(Rank *rank, Action *action)
{
    (void)rank;
    (void)action;
}

void rank_init(Rank *rank, int index, int node, const char *host_name)
{
    *rank = (Rank){index,
                   node,
                   .work = {finish_work},
                   .slowdown = 1,
                   .pause = {do_nothing},
                   .accounted_s = world_now_s(),
                   .host_name = host_name};
}

int rank_index(const Rank *rank)
{
    return rank->index;
}

const char *rank_host_name(const Rank *rank)
{
    return rank->host_name;
}

Process **rank_process(Rank *rank)
{
    return &rank->process;
}

void rank_account(Rank *rank)
{
    double elapsed_s = world_now_s() - rank->accounted_s;
    rank->accounted_s = world_now_s();
    if (rank->life > RANK_ALIVE)
        return;
    if (rank->first_action)
        rank->compute_s += elapsed_s;
    else if (rank->n_moving)
        rank->transfer_s += elapsed_s;
    else
        rank->wait_s += elapsed_s;
}

void rank_count_moving(Rank *rank, int change)
{
    if (rank->n_moving == 0 || rank->n_moving + change == 0)
        rank_account(rank);
    rank->n_moving += change;
}

void rank_count_as_transfer(Rank *rank, double seconds)
{
    rank_account(rank);
    seconds = MIN(seconds, rank->wait_s);
    rank->wait_s -= seconds;
    rank->transfer_s += seconds;
}

static void wake_if_due(Rank *rank)
{
    if (!rank->blocked || rank->signals_needed > 0 || rank->first_action || rank->life != RANK_ALIVE)
        return;
    rank->blocked = false;
    scheduler_ready(rank);
}

static void start_work(Rank *rank)
{
    for (const GSList *cause = rank->slowed_by; cause; cause = cause->next)
        ((Cause *)cause->data)->hits++;
    rank->work_since_s = world_now_s();
    events_set(world.events, &rank->work, world_now_s() + rank->first_action->work_s * rank->slowdown);
}

static void finish_work(Timer *timer)
{
    Rank *rank = OWNER_OF(timer, Rank, work);
    rank->work_ended_s = world_now_s();
    rank_account(rank);
    do {
        Action *action = rank->first_action;
        rank->first_action = action->next;
        guard_act_for(rank);
        action->run(rank, action);
        guard_act_for(NULL);
    } while (rank->first_action && rank->first_action->work_s == 0);
    if (rank->first_action)
        start_work(rank);
    else
        wake_if_due(rank);
}

void rank_add_work(Rank *rank, double seconds)
{
    rank->pending_s += seconds;
}

void rank_defer(Rank *rank, Action *action)
{
    if (rank_is_settled(rank)) {
        action->run(rank, action);
        return;
    }
    action->work_s = rank->pending_s;
    action->next = NULL;
    rank->pending_s = 0;
    if (rank->first_action) {
        rank->last_action->next = action;
    } else {
        rank_account(rank);
        rank->first_action = action;
        start_work(rank);
    }
    rank->last_action = action;
}

void rank_block(Rank *rank, int n_signals, Awaited awaited)
{
    if (rank->pending_s > 0)
        rank_defer(rank, &rank->pause);
    if (n_signals <= 0 && !rank->first_action)
        return;
    rank->signals_needed = n_signals;
    rank->awaited = awaited;
    rank->blocked = true;
    scheduler_park(rank);
}

void rank_signal(Rank *rank)
{
    rank->signals_needed--;
    wake_if_due(rank);
}

void rank_interrupt(Rank *rank)
{
    rank->signals_needed = 0;
    wake_if_due(rank);
}

void rank_settle(Rank *rank)
{
    /* Constructors run inside the dynamic loader, which must not be left half-way. */
    if (rank->life != RANK_LOADING)
        rank_block(rank, 0, (Awaited){0});
}

double rank_read_clock(Rank *rank)
{
    /* A busy wait takes ever longer strides, so that it overshoots by a thousandth at most. */
    int reads = rank->clock_reads = MIN(rank->clock_reads + 1, G_MAXINT / 2);
    if (reads > FREE_CLOCK_READS)
        rank_add_work(rank, MIN(CLOCK_READ_S * MAX(1, reads / CLOCK_READS_AT_COST), LONGEST_CLOCK_READ_S));
    rank_settle(rank);
    return world_now_s() + rank->pending_s;
}

void rank_set_slowdown(Rank *rank, double slowdown)
{
    bool working = timer_is_set(&rank->work);
    if (working) {
        double left_s = rank->first_action->work_s - (world_now_s() - rank->work_since_s) / rank->slowdown;
        rank->first_action->work_s = MAX(left_s, 0);
    }
    rank->slowdown = slowdown;
    if (working)
        start_work(rank);
}

void rank_stop(Rank *rank, RankLife life)
{
    if (rank->life > RANK_ALIVE)
        return;
    rank_account(rank);
    rank->life = life;
    rank->first_action = NULL;
    rank->pending_s = 0;
    events_cancel(world.events, &rank->work);
    world.n_running--;
    if (life == RANK_DEAD)
        tenants_disturb_all(fabric_flows(world.fabric));
}
