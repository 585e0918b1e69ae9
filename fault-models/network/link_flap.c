/* A bad cable goes down and comes back, again and again. Each outage costs link training and a sweep as well.
 * Omits: a subnet manager that isolates a port for flapping. */
#include "fault-models/network/impair.h"

typedef struct {
    double down_s, up_s;
} LinkFlap;

typedef struct {
    Timer timer;
    Fault *fault;
    const Hooks *hooks;
    bool is_down;
} Flapping;

static const Param params[] = {
    {"down", PARAM_TIME, offsetof(LinkFlap, down_s), "2s", .min = 1e-3, .help = "The length of each outage"},
    {"up", PARAM_TIME, offsetof(LinkFlap, up_s), "8s", .min = 1e-3, .help = "The time between outages"},
    {0},
};

static void flip(Timer *timer)
{
    Flapping *flapping = OWNER_OF(timer, Flapping, timer);
    Fault *fault = flapping->fault;
    const LinkFlap *flap = fault->config;
    flapping->is_down = !flapping->is_down;
    (flapping->is_down ? take_target_down : mend_target)(fault, flapping->hooks);
    events_set(fault->events, timer, fault->events->now_s + (flapping->is_down ? flap->down_s : flap->up_s));
}

static void begin(Fault *fault, const Hooks *hooks)
{
    Flapping *flapping = fault->state;
    *flapping = (Flapping){{flip, .background = true, .upsets = true}, fault, hooks};
    flip(&flapping->timer);
}

static void end(Fault *fault, const Hooks *hooks)
{
    events_cancel(fault->events, &((Flapping *)fault->state)->timer);
    mend_target(fault, hooks);
}

const FaultModel fault_link_flap = {
    .name = "link-flap",
    .help = "A link goes down and comes back, over and over",
    .targets = TARGET(PART_LINK) | TARGET(PART_NODE),
    .params = params,
    .config_size = sizeof(LinkFlap),
    .state_size = sizeof(Flapping),
    .begin = begin,
    .end = end,
};
