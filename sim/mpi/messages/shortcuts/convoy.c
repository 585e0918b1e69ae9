#include "sim/mpi/messages/shortcuts/convoy.h"

#include "sim/mpi/core/guard.h"
#include "sim/mpi/core/scheduler.h"
#include "sim/mpi/core/world.h"
#include "sim/mpi/messages/shortcuts/ring_data.h"

#include <math.h>

static int index_of(const Lane *lane, int rank)
{
    return lane->index * lane->execution->call.size + rank;
}

static Member *member_of(const Lane *lane)
{
    return &lane->execution->convoy->members[index_of(lane, lane->execution->call.rank)];
}

static Rank *rank_of(const Lane *lane)
{
    return lane->execution->rank;
}

static const Pace *paces_of(const Convoy *convoy, int round)
{
    return convoy->paces + (convoy->paces_vary ? (round - convoy->from_round) * convoy->n_members : 0);
}

Spread convoy_spread(const Convoy *convoy)
{
    Spread spread = {INFINITY, 0};
    for (int i = 0; i < convoy->n_members; i++) {
        spread.first_s = MIN(spread.first_s, convoy->strides[i].ready_s);
        spread.last_s = MAX(spread.last_s, convoy->strides[i].ready_s);
    }
    return spread;
}

/* Ends the leap at `to_round`, or at the first round that the last lane reaches at or after `until_s`. */
static void set_wakes(Convoy *convoy, double until_s)
{
    int planned_round = convoy->to_round;
    memcpy(convoy->strides, convoy->start, convoy->n_members * sizeof(Stride));
    for (int round = convoy->from_round; round < convoy->to_round; round++) {
        ring_pace_step(paces_of(convoy, round), convoy->n_members, convoy->strides);
        if (isfinite(until_s) && convoy_spread(convoy).last_s >= until_s)
            convoy->to_round = round + 1;
    }
    const Pace *paces = paces_of(convoy, convoy->to_round - 1);
    Tenant *tenant = convoy->tenant;
    tenant->repeats_until_s = world_now_s();
    for (int i = 0; i < convoy->n_members; i++) {
        /* A lane with more to send starts when its connection would have come to that message. */
        double turn_s = convoy->strides[paces[i].next].link_free_s - paces[paces[i].next].send_s;
        double wake_s = MAX(convoy->strides[i].ready_s, turn_s);
        events_set(world.events, &convoy->members[i].wake, wake_s);
        tenant->repeats_until_s = MAX(tenant->repeats_until_s, wake_s);
    }
    tenant->n_repeats *=
        (double)(convoy->to_round - convoy->from_round) / (planned_round - convoy->from_round);
}

static void move_data(const Convoy *convoy, int n_ranks)
{
    g_autofree Lane **ring = g_new(Lane *, n_ranks);
    for (int first = 0; first < convoy->n_members; first += n_ranks) {
        for (int place = 0, member = first; place < n_ranks; place++, member = convoy->paces[member].next)
            ring[place] = convoy->members[member].lane;
        ring_data_move(ring, n_ranks, convoy->from_round, convoy->to_round);
    }
}

/* Does what the rounds of the leap would have done. */
static void land(Convoy *convoy)
{
    const Execution *any = convoy->members[0].lane->execution;
    int n_rounds = convoy->to_round - convoy->from_round;
    convoy->phase = CONVOY_RUNNING;
    if (any->carries)
        move_data(convoy, any->call.size);
    int step = 0;
    for (int i = 0; i < convoy->n_members; i++)
        step = MAX(step, convoy->members[i].lane->execution->request->step);
    for (int i = 0; i < convoy->n_members; i++) {
        convoy->members[i].lane->execution->request->step = step;
        convoy->members[i].lane->next_round = convoy->to_round;
        if (convoy->paces_vary)
            scheduler_warm_up(rank_of(convoy->members[i].lane));
        world.sent_bytes += (double)convoy->paces[i].sent_bytes * n_rounds;
    }
    world.leapt_messages += (double)convoy->n_members * n_rounds;
    tenant_settle_repeats(convoy->tenant);
    convoy->leader_round = convoy->to_round;
    convoy->kind->landed(convoy, any);
}

static Lane *let_go(Member *member)
{
    events_cancel(world.events, &member->wake);
    if (member->is_moving)
        rank_count_moving(rank_of(member->lane), -1);
    member->is_moving = false;
    return g_steal_pointer(&member->lane);
}

static void wake(Timer *timer)
{
    Member *member = OWNER_OF(timer, Member, wake);
    if (member->convoy->phase == CONVOY_LEAPING)
        land(member->convoy);
    Lane *lane = let_go(member);
    if (rank_of(lane)->life != RANK_ALIVE)
        return;
    guard_act_for(rank_of(lane));
    lane_resume(lane);
    guard_act_for(NULL);
}

void convoy_disturb(Convoy *convoy)
{
    if (convoy->phase == CONVOY_LEAPING)
        set_wakes(convoy, world_now_s());
    if (convoy->phase != CONVOY_GATHERING)
        return;
    convoy->phase = CONVOY_RUNNING;
    events_cancel(world.events, &convoy->deadline);
    for (int i = 0; i < convoy->n_members; i++)
        if (convoy->members[i].lane)
            events_set(world.events, &convoy->members[i].wake, world_now_s());
}

static void count_as_moving(Member *member)
{
    if (!member->is_moving)
        rank_count_moving(rank_of(member->lane), 1);
    member->is_moving = true;
}

static void call_off(Timer *timer)
{
    convoy_disturb(OWNER_OF(timer, Convoy, deadline));
}

static void hold(Convoy *convoy, Lane *lane, double ready_s)
{
    Member *member = member_of(lane);
    member->lane = lane;
    lane->n_posts = 0;
    convoy->start[member - convoy->members] =
        (Stride){world_now_s(), ready_s, member->last_incoming.drained_s};
    /* Before a call's first round, a lane waits for ranks that have not come. */
    if (!convoy->paces_vary)
        count_as_moving(member);
    if (++convoy->n_counted < convoy->n_members)
        return;
    for (int i = 0; i < convoy->n_members; i++)
        count_as_moving(&convoy->members[i]);
    events_cancel(world.events, &convoy->deadline);
    convoy->phase = CONVOY_LEAPING;
    convoy->tenant->repeats_since_s = world_now_s();
    convoy->tenant->n_repeats = convoy->paces_vary ? 1 : convoy->to_round - convoy->from_round;
    set_wakes(convoy, INFINITY);
}

/* The lane's watch for a round, or NULL if that round is not watched. */
static Watch *watch_of(const Lane *lane, int round, int n_beyond)
{
    const Convoy *convoy = lane->execution->convoy;
    int row = round - convoy->first_watched;
    if (convoy->phase != CONVOY_WATCHING || row < 0 || row >= convoy->n_watched + n_beyond)
        return NULL;
    return &convoy->watches[row * convoy->n_members + (member_of(lane) - convoy->members)];
}

bool convoy_holds(Lane *lane)
{
    Convoy *convoy = lane->execution->convoy;
    convoy->leader_round = MAX(convoy->leader_round, lane->next_round);
    double ready_s = transport_occupy(world.transport, rank_of(lane)->index, 0);
    if (convoy->phase == CONVOY_GATHERING && lane->next_round == convoy->from_round) {
        hold(convoy, lane, ready_s);
        return true;
    }
    Watch *watch = watch_of(lane, lane->next_round, 1);
    if (!watch)
        return false;
    *watch = (Watch){.posted_s = world_now_s(), .ready_s = ready_s};
    convoy->watched_since_s = MIN(convoy->watched_since_s, world_now_s());
    if (lane->next_round == convoy->first_watched + convoy->n_watched &&
        ++convoy->n_counted == convoy->n_members) {
        convoy->phase = CONVOY_RUNNING;
        convoy->kind->watched(convoy, lane->execution);
    }
    return false;
}

static double reply_cost_s(const Post *receive)
{
    bool same_node = receive->rank->node == world.ranks[receive->peer].node;
    if (costs_protocol(&world.stack, receive->size_bytes, same_node, receive->mode == SEND_SYNCHRONOUS) !=
        PROTOCOL_RENDEZVOUS)
        return 0;
    return costs_of_transfer(&world.stack, CARGO_REPLY, 0, same_node, receive->kernel).send_s;
}

void convoy_mark(const Lane *lane, Post *post, const Step *step)
{
    const Convoy *convoy = lane->execution->convoy;
    Member *member = member_of(lane);
    Watch *watch = watch_of(lane, lane->next_round - 1, 0);
    bool sampled = watch && lane->next_round <= convoy->first_watched + convoy->n_sampled;
    post->tenancy = (Tenancy){convoy->tenant, sampled ? 1 + (int)(member - convoy->members) : 0};
    post->passage = &member->last_incoming;
    if (watch && step->kind == STEP_SEND) {
        watch->n_sends++;
        watch->next = index_of(lane, step->peer);
        watch->sent_bytes = post->size_bytes;
    } else if (watch) {
        watch->n_receives++;
        watch->previous = index_of(lane, step->peer);
        watch->reply_s = reply_cost_s(post);
    }
}

void convoy_note_done(const Lane *lane, const Post *post)
{
    Watch *watch = watch_of(lane, lane->next_round - 1, 0);
    if (watch && post->is_send) {
        watch->sent_s = world_now_s();
    } else if (watch) {
        watch->received_s = world_now_s();
        watch->incoming = member_of(lane)->last_incoming;
    }
}

void convoy_watch(Convoy *convoy, int first_round, int n_rounds, int n_sampled)
{
    convoy->phase = CONVOY_WATCHING;
    convoy->n_counted = 0;
    convoy->watches = g_renew(Watch, convoy->watches, (size_t)(n_rounds + 1) * convoy->n_members);
    convoy->first_watched = first_round;
    convoy->n_watched = n_rounds;
    convoy->n_sampled = n_sampled;
    convoy->watched_since_s = INFINITY;
    tenant_forget_samples(convoy->tenant);
}

bool convoy_was_left_alone(const Convoy *convoy)
{
    return convoy->tenant->disturbed_s < convoy->watched_since_s && fabric_is_predictable(world.fabric);
}

void convoy_leap(Convoy *convoy, int from_round, int to_round, const Pace *paces, bool paces_vary,
                 double latest_s)
{
    if (isfinite(latest_s))
        events_set(world.events, &convoy->deadline, latest_s);
    convoy->phase = CONVOY_GATHERING;
    convoy->n_counted = 0;
    convoy->from_round = from_round;
    convoy->to_round = to_round;
    convoy->paces = paces;
    convoy->paces_vary = paces_vary;
}

static void convoy_free(void *data)
{
    Convoy *convoy = data;
    convoy->kind->clear(convoy);
    events_cancel(world.events, &convoy->deadline);
    g_free(convoy->watches);
    g_free(convoy->members);
    g_free(convoy->start);
    /* The messages of an abandoned collective may outlive it, and they point to its tenant. */
    if (!convoy->abandoned)
        g_free(convoy);
}

void *convoy_new(const ConvoyKind *kind, size_t size_bytes, const Execution *execution, Tenant *tenant)
{
    int n_members = collective_lanes(&execution->call) * execution->call.size;
    Convoy *convoy = g_malloc0(size_bytes);
    *convoy = (Convoy){kind,
                       tenant,
                       .n_members = n_members,
                       .members = g_new(Member, n_members),
                       .start = g_new(Stride, 2 * (size_t)n_members),
                       .deadline = {call_off, .background = true}};
    convoy->strides = convoy->start + n_members;
    for (int i = 0; i < n_members; i++)
        convoy->members[i] = (Member){{wake}, .convoy = convoy};
    execution->meeting->shared = convoy;
    execution->meeting->free_shared = convoy_free;
    return convoy;
}

void convoy_leave(Execution *execution)
{
    Convoy *convoy = execution->convoy;
    convoy->abandoned = true;
    convoy_disturb(convoy);
    if (convoy->phase == CONVOY_LEAPING)
        land(convoy);
    convoy->phase = CONVOY_RUNNING;
    for (const Lane *lane = execution->lanes; lane < execution->lanes + execution->n_lanes; lane++)
        if (lane->execution && member_of(lane)->lane)
            let_go(member_of(lane));
}
