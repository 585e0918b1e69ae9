#include "sim/mpi/mitigation/monitor.h"

#include "sim/detection/change_points.h"
#include "sim/detection/median.h"
#include "sim/mpi/core/nodes.h"
#include "sim/mpi/core/world.h"
#include "sim/mpi/messages/timings.h"
#include "sim/mpi/mitigation/moves.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#define SLOW 1.1
/* Long enough for a program's own rebalancing to show. */
enum { RECENT = 10 };
/* Rebalancing cannot help with a slow network, so there is no need to wait for it. */
enum { BLAMING_NETWORK_TO_ACT = 2 };

static struct {
    const MitigationConfig *config;
    JobHooks hooks;
    int *nodes;
    ChangeDetector *detector;
    double last_end_s; /* NAN if the iteration under way holds a pause or the start-up */
    double recent_s[RECENT];
    int n_recent;      /* since the last pause */
    double healthy_s;  /* the fastest that the job has been */
    double *outside_s; /* each rank's time outside MPI, up to the last iteration's end */
    double recent_lags_s[RECENT],
        healthy_lag_s;     /* by which iterations outlast their slowest rank's compute */
    int n_blaming_network; /* iterations in a row */
    bool is_slow;          /* since a verified change */
    double lost_s;         /* since the last validation */
    bool has_swapped;
    bool is_on_probation; /* only nodes were found slow, which the program may yet make up for */
    int n_futile;         /* validations in a row that led to no move */
    Findings findings;
} monitor;

static struct {
    Timer timer;
    Cause cause;
    double length_s;
    const char *event;
    void (*then)(void);
    int *places; /* the move that it is for */
} interlude;

static void resume(Timer *timer G_GNUC_UNUSED)
{
    record(world.recorder, (Record){RECORD_FIGURE, .time_s = world_now_s(), .values = {interlude.length_s},
                                    .name = "mitigation_s"});
    interlude.then();
    monitor.hooks.release(monitor.hooks.self, &interlude.cause);
}

static void freeze(Timer *timer)
{
    for (int node = 0; node < platform_count(world.platform, PART_NODE); node++)
        monitor.hooks.freeze(monitor.hooks.self, &interlude.cause, (Part){PART_NODE, node});
    timer->fire = resume;
    events_set(world.events, timer, world_now_s() + interlude.length_s);
}

/* From a timer, since an iteration ends in the middle of a collective's work. */
static void pause_job(double length_s, const char *event, void (*then)(void))
{
    interlude.length_s = length_s;
    interlude.event = event;
    interlude.then = then;
    interlude.timer.fire = freeze;
    interlude.timer.upsets = true;
    events_set(world.events, &interlude.timer, world_now_s());
    monitor.last_end_s = NAN;
    monitor.n_recent = monitor.n_blaming_network = 0;
}

static void finish_move(void)
{
    g_autofree int *places = g_steal_pointer(&interlude.places);
    /* Ranks cannot move to or from a node that has died meanwhile. */
    for (int node = 0; node < platform_count(world.platform, PART_NODE); node++)
        if (places[node] != node && nodes_crashed_since(node, world_now_s() - interlude.length_s))
            return;
    g_autofree char *moves = moves_make(places);
    for (int rank = 0; rank < world.n_ranks; rank++)
        monitor.nodes[rank] = world.ranks[rank].node;
    record_event(world.recorder, world_now_s(), interlude.event, "job", "after a pause of %g s, %s",
                 interlude.length_s, moves);
}

/* False, and no pause, if no move would help. */
static bool move(bool is_restart, MoveStyle style)
{
    interlude.places = moves_plan(&monitor.findings, style);
    if (interlude.places)
        pause_job(is_restart ? monitor.config->restart_s : monitor.config->swap_s,
                  is_restart ? "relaunch" : "swap", finish_move);
    return interlude.places != NULL;
}

static void swap_for_payback(void)
{
    monitor.n_futile = move(false, MOVES_KEEPING_RINGS_APART) ? 0 : monitor.n_futile + 1;
}

static void finish_validation(void)
{
    MitigationPolicy policy = monitor.config->policy;
    validation_run(&monitor.findings, policy == MITIGATION_PAYBACK);
    record_event(world.recorder, world_now_s(), "validate", "job", "after a pause of %g s, found slow: %s",
                 interlude.length_s, monitor.findings.text);
    monitor.lost_s = 0;
    monitor.has_swapped = false;
    if (policy == MITIGATION_SWAP)
        move(false, MOVES_WITHIN_JOB);
    else if (policy == MITIGATION_RESTART)
        move(true, MOVES_ONTO_SPARES);
    else if (policy == MITIGATION_PAYBACK && monitor.findings.has_slow_link)
        swap_for_payback();
    else
        monitor.is_on_probation = policy == MITIGATION_PAYBACK;
}

static void validate(void)
{
    pause_job(monitor.config->validation_s, "validate", finish_validation);
}

/* The ski-rental rule: a remedy is applied once the time lost has reached its cost. */
static void escalate(void)
{
    if (!monitor.has_swapped && monitor.lost_s >= monitor.config->swap_s) {
        monitor.has_swapped = true;
        move(false, MOVES_WITHIN_JOB);
    } else if (monitor.lost_s >= monitor.config->restart_s) {
        monitor.lost_s = 0;
        move(true, MOVES_ONTO_SPARES);
    }
}

static bool move_pays(double iteration_s)
{
    const MitigationConfig *config = monitor.config;
    double ratio = iteration_s / monitor.healthy_s;
    return ratio > SLOW && (1 - 1 / ratio) * config->horizon_s > config->validation_s + config->swap_s;
}

/* A validation that led nowhere is repeated only once it has cost little beside the time lost since. */
static bool may_validate(void)
{
    return monitor.lost_s >= monitor.n_futile * (monitor.config->validation_s + monitor.config->swap_s);
}

/* It goes by the fastest recent iteration, which shows what the program's own rebalancing can do. */
static void move_if_it_pays(void)
{
    bool pays = move_pays(gsl_stats_min(monitor.recent_s, 1, RECENT));
    bool was_on_probation = monitor.is_on_probation;
    monitor.is_on_probation = false;
    if (was_on_probation && pays)
        swap_for_payback();
    else if (was_on_probation)
        monitor.n_futile++;
    else if (pays && may_validate())
        validate();
}

static bool reveals_slowdown(double iteration_s)
{
    Change change;
    if (!change_detector_add(monitor.detector, iteration_s, &change) || change.after_s < change.before_s)
        return false;
    record_event(world.recorder, world_now_s(), "slowdown", "job", "iterations went from %.3g s to %.3g s",
                 change.before_s, change.after_s);
    monitor.healthy_s = fmin(monitor.healthy_s, change.before_s);
    monitor.is_slow = true;
    monitor.n_futile = 0;
    return true;
}

static void take_iteration(double iteration_s, double lag_s)
{
    MitigationPolicy policy = monitor.config->policy;
    if (reveals_slowdown(iteration_s) && policy != MITIGATION_PAYBACK) {
        validate();
        return;
    }
    monitor.recent_lags_s[monitor.n_recent % RECENT] = lag_s;
    monitor.recent_s[monitor.n_recent++ % RECENT] = iteration_s;
    double usual_s = monitor.n_recent >= RECENT ? median_of(monitor.recent_s, RECENT) : NAN;
    monitor.healthy_s = fmin(monitor.healthy_s, usual_s);
    monitor.is_slow &= !(usual_s < SLOW * monitor.healthy_s);
    monitor.lost_s += fmax(0, iteration_s - monitor.healthy_s);
    if (monitor.n_recent >= RECENT)
        monitor.healthy_lag_s = fmin(monitor.healthy_lag_s, median_of(monitor.recent_lags_s, RECENT));
    bool blames_network = move_pays(monitor.healthy_s + lag_s - monitor.healthy_lag_s);
    monitor.n_blaming_network = blames_network ? monitor.n_blaming_network + 1 : 0;
    if (policy == MITIGATION_FALCON && monitor.is_slow)
        escalate();
    else if (policy == MITIGATION_PAYBACK && monitor.n_blaming_network >= BLAMING_NETWORK_TO_ACT &&
             may_validate() && !monitor.is_on_probation)
        validate();
    else if (policy == MITIGATION_PAYBACK && monitor.n_recent >= RECENT)
        move_if_it_pays();
}

/* The longest that any rank has been outside MPI since the last call. */
static double slowest_outside_s(void)
{
    double longest_s = 0;
    for (Rank *rank = world.ranks; rank < world.ranks + world.n_ranks; rank++) {
        rank_account(rank);
        longest_s = fmax(longest_s, rank->compute_s - monitor.outside_s[rank->index]);
        monitor.outside_s[rank->index] = rank->compute_s;
    }
    return longest_s;
}

static void end_iteration(void)
{
    if (timer_is_set(&interlude.timer))
        return;
    double iteration_s = world_now_s() - monitor.last_end_s, outside_s = slowest_outside_s();
    monitor.last_end_s = world_now_s();
    if (!isnan(iteration_s))
        take_iteration(iteration_s, iteration_s - outside_s);
}

void monitor_start(const MitigationConfig *config, JobHooks hooks, int *nodes)
{
    if (config->policy == MITIGATION_NONE)
        return;
    monitor.config = config;
    monitor.hooks = hooks;
    monitor.nodes = nodes;
    monitor.detector = change_detector_new(CHANGES_BY_VERIFIED_BOCD);
    monitor.last_end_s = monitor.healthy_s = monitor.healthy_lag_s = NAN;
    monitor.outside_s = g_new0(double, world.n_ranks);
    validation_start();
    timings_watch((TimingsWatcher){validation_note_collective, end_iteration});
}
