/* Compute takes longer, as on a hot or contended device (FALCON, arXiv 2410.12588). A burst that is under way
 * is stretched from that moment. A ramp is a staircase whose mean equals that of the straight line. Omits:
 * slower copies and reductions inside MPI. */
#include "fault-models/node/table.h"
#include "sim/base/error.h"

#include <math.h>

enum { RAMP_STAIRS = 64 };

typedef struct {
    double slowdown;
    double ramp_s;
    double period_s;
    double duty;
} Straggler;

typedef struct {
    Timer ramp, cycle;
    Fault *fault;
    const Hooks *hooks;
    int stair;
    bool rests;
} State;

static const Param params[] = {
    {"slowdown", PARAM_REAL, offsetof(Straggler, slowdown), .required = true, .min = 1, .max = 1e9,
     .help = "Compute time relative to a healthy node"},
    {"ramp", PARAM_TIME, offsetof(Straggler, ramp_s),
     .help = "The slowdown grows evenly from 1 over this time"},
    {"period", PARAM_TIME, offsetof(Straggler, period_s), .min = 1e-6,
     .help = "It comes and goes with this period"},
    {"duty", PARAM_REAL, offsetof(Straggler, duty), .max = 1,
     .help = "The share of each period in which it is slow; by default 0.5"},
    {0},
};

static bool check(const FaultSpec *spec, GError **error)
{
    const Straggler *straggler = spec->config;
    return isnan(straggler->duty) || !isnan(straggler->period_s) ||
           error_bad_input(error, "straggler: 'duty' goes only with 'period'");
}

static void apply(const State *state)
{
    Fault *fault = state->fault;
    const Straggler *straggler = fault->config;
    double share = MIN((state->stair + 0.5) / RAMP_STAIRS, 1);
    if (state->rests)
        release_target(fault, state->hooks);
    else
        state->hooks->job.slow(state->hooks->job.self, &fault->cause, fault->target,
                               1 + (straggler->slowdown - 1) * share);
}

static void climb(Timer *timer)
{
    State *state = OWNER_OF(timer, State, ramp);
    const Straggler *straggler = state->fault->config;
    Events *events = state->fault->events;
    if (++state->stair < RAMP_STAIRS)
        events_set(events, timer, events->now_s + straggler->ramp_s / RAMP_STAIRS);
    apply(state);
}

static void alternate(Timer *timer)
{
    State *state = OWNER_OF(timer, State, cycle);
    const Straggler *straggler = state->fault->config;
    Events *events = state->fault->events;
    double duty = isnan(straggler->duty) ? 0.5 : straggler->duty;
    state->rests = !state->rests;
    events_set(events, timer, events->now_s + straggler->period_s * (state->rests ? 1 - duty : duty));
    apply(state);
}

static void begin(Fault *fault, const Hooks *hooks)
{
    const Straggler *straggler = fault->config;
    State *state = fault->state;
    bool cycles = !isnan(straggler->period_s);
    *state = (State){{climb, .background = true},
                     {alternate, .background = true},
                     fault,
                     hooks,
                     .stair = straggler->ramp_s > 0 ? -1 : RAMP_STAIRS,
                     .rests = cycles};
    climb(&state->ramp);
    if (cycles)
        alternate(&state->cycle);
}

static void stop_timers(Fault *fault)
{
    State *state = fault->state;
    events_cancel(fault->events, &state->ramp);
    events_cancel(fault->events, &state->cycle);
}

static void end(Fault *fault, const Hooks *hooks)
{
    stop_timers(fault);
    release_target(fault, hooks);
}

const FaultModel fault_straggler = {
    .name = "straggler",
    .help = "A node or a rank computes slowly: constantly, ever more, or on and off",
    .targets = RANK_OR_NODE,
    .params = params,
    .config_size = sizeof(Straggler),
    .state_size = sizeof(State),
    .frees_nobody = true,
    .check = check,
    .begin = begin,
    .end = end,
    .clear = stop_timers,
};
