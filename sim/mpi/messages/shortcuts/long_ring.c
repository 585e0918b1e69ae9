#include "sim/mpi/messages/shortcuts/long_ring.h"

#include "sim/mpi/core/world.h"

#include <math.h>

enum { WATCHED_ROUNDS = 3, UNSTEADY_ROUNDS_TO_GIVE_UP = 4 };

/* Once one lane has gone on, a leap cannot be cut short. The others must follow within this share of its
 * length, unless there is neither a fault nor another rank to disturb them. */
#define LATEST_FOLLOWER 0.01

typedef struct {
    Convoy convoy;
    Tenant tenant;
    Pace *paces;
    int steady_end, patience;
} LongRing;

static void watch_from(LongRing *ring, const Execution *execution, int round)
{
    for (int n_unsteady = 0; n_unsteady < UNSTEADY_ROUNDS_TO_GIVE_UP;) {
        ring->steady_end = execution->algorithm->steady_until(&execution->call, 0, round);
        if (ring->steady_end - round > WATCHED_ROUNDS + SHORTEST_LEAP) {
            convoy_watch(&ring->convoy, round, WATCHED_ROUNDS, 1);
            return;
        }
        n_unsteady = ring->steady_end == round ? n_unsteady + 1 : 0;
        round = MAX(ring->steady_end, round + 1);
    }
}

/* The furthest round that the lanes can leap to, foreseen from the end of the watched ones. */
static int furthest_round(LongRing *ring, int from_round, bool may_be_disturbed)
{
    Convoy *convoy = &ring->convoy;
    const Watch *last = convoy->watches + (WATCHED_ROUNDS - 1) * convoy->n_members;
    for (int i = 0; i < convoy->n_members; i++)
        convoy->strides[i] = (Stride){last[convoy->n_members + i].posted_s,
                                      last[convoy->n_members + i].ready_s, last[i].incoming.drained_s};
    int furthest = 0;
    double gathered_s = INFINITY, upset_s = events_next_upset_s(world.events);
    for (int round = convoy->first_watched + WATCHED_ROUNDS + 1; round <= ring->steady_end; round++) {
        ring_pace_step(ring->paces, convoy->n_members, convoy->strides);
        Spread spread = convoy_spread(convoy);
        if (round == from_round)
            gathered_s = spread.last_s;
        if (spread.last_s >= upset_s)
            break;
        if (spread.first_s < gathered_s)
            continue;
        if (!may_be_disturbed)
            return ring->steady_end;
        if (spread.last_s - spread.first_s <= LATEST_FOLLOWER * (spread.last_s - gathered_s))
            furthest = round;
    }
    return furthest;
}

static void watched(Convoy *convoy, const Execution *any)
{
    LongRing *ring = (LongRing *)convoy;
    int from_round = convoy->leader_round + 1;
    bool promising = convoy_was_left_alone(convoy) && from_round + SHORTEST_LEAP <= ring->steady_end &&
                     ring_pace_fit(convoy->watches, convoy->n_members, WATCHED_ROUNDS, ring->paces);
    int to_round =
        promising ? furthest_round(ring, from_round, world.has_faults || any->call.size < world.n_ranks) : 0;
    if (to_round - from_round >= SHORTEST_LEAP) {
        convoy_leap(convoy, from_round, to_round, ring->paces, false, INFINITY);
        return;
    }
    watch_from(ring, any, MAX(from_round, MIN(from_round + ring->patience, ring->steady_end)));
    ring->patience = 2 * ring->patience + 1;
}

static void landed(Convoy *convoy, const Execution *any)
{
    ((LongRing *)convoy)->patience = 0;
    watch_from((LongRing *)convoy, any, convoy->to_round + 1);
}

static void clear(Convoy *convoy)
{
    tenant_clear(convoy->tenant);
    g_free(((LongRing *)convoy)->paces);
}

static void disturbed(Tenant *tenant)
{
    convoy_disturb(&OWNER_OF(tenant, LongRing, tenant)->convoy);
}

Convoy *long_ring_new(const Execution *execution)
{
    static const ConvoyKind kind = {watched, landed, clear};
    LongRing *ring = convoy_new(&kind, sizeof *ring, execution, NULL);
    ring->convoy.tenant = &ring->tenant;
    ring->paces = g_new(Pace, ring->convoy.n_members);
    tenant_init(&ring->tenant, fabric_flows(world.fabric), disturbed);
    watch_from(ring, execution, 1);
    return &ring->convoy;
}
