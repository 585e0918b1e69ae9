#include "sim/mpi/messages/convoy.h"

#include "sim/mpi/core/guard.h"
#include "sim/mpi/core/world.h"
#include "sim/mpi/messages/ring_pace.h"

#include <math.h>

/* A leap that is cut short can be off by one round, so none is shorter than this. */
enum { SHORTEST_LEAP = 64, UNSTEADY_ROUNDS_TO_GIVE_UP = 4 };

/* Once one lane has gone on, a leap cannot be cut short. The others must follow within this share of its
 * length, unless there is neither a fault nor another rank to disturb them. */
#define LATEST_FOLLOWER 0.01

typedef enum { WATCHING, GATHERING, LEAPING, OVER } Phase;

typedef struct {
    Timer wake;
    Lane *lane;
    Convoy *convoy;
    Passage last_incoming;
    size_t sent_bytes; /* a round */
} Member;

struct Convoy {
    Tenant tenant;
    Phase phase;
    int n_members; /* lane l of rank r is member l * size + r */
    Member *members;
    Watch *watches;
    Pace *paces;
    Stride *start, *strides;
    int leader_round;
    int first_watched, steady_end, patience;
    double watched_since_s;
    int n_counted; /* lanes that are through the watched rounds, or have stopped */
    int from_round, to_round;
};

static int index_of(const Lane *lane, int rank)
{
    return lane->index * lane->execution->call.size + rank;
}

static Member *member_of(const Lane *lane)
{
    return &lane->execution->convoy->members[index_of(lane, lane->execution->call.rank)];
}

static Rank *rank_of(const Member *member)
{
    return member->lane->execution->request->comm->owner;
}

static void plan_watch(Convoy *convoy, const Execution *execution, int round)
{
    convoy->phase = OVER;
    for (int n_unsteady = 0; n_unsteady < UNSTEADY_ROUNDS_TO_GIVE_UP;) {
        int end = execution->algorithm->steady_until(&execution->call, 0, round);
        if (end - round > WATCHED_ROUNDS + SHORTEST_LEAP) {
            convoy->phase = WATCHING;
            convoy->first_watched = round;
            convoy->steady_end = end;
            convoy->watched_since_s = INFINITY;
            convoy->n_counted = 0;
            tenant_forget_samples(&convoy->tenant);
            return;
        }
        n_unsteady = end == round ? n_unsteady + 1 : 0;
        round = MAX(end, round + 1);
    }
}

static void watch_later(Convoy *convoy, const Execution *execution)
{
    convoy->patience = 2 * convoy->patience + 1;
    plan_watch(
        convoy, execution,
        MIN(convoy->leader_round + convoy->patience, MAX(convoy->steady_end, convoy->leader_round + 1)));
}

typedef struct {
    double first_s, last_s;
} Spread;

static Spread step_strides(Convoy *convoy)
{
    ring_pace_step(convoy->paces, convoy->n_members, convoy->strides);
    Spread spread = {INFINITY, 0};
    for (int i = 0; i < convoy->n_members; i++) {
        spread.first_s = MIN(spread.first_s, convoy->strides[i].ready_s);
        spread.last_s = MAX(spread.last_s, convoy->strides[i].ready_s);
    }
    return spread;
}

/* The furthest round that the lanes can leap to, foreseen from the end of the watched ones. */
static int furthest_round(Convoy *convoy, bool may_be_disturbed)
{
    for (int i = 0; i < convoy->n_members; i++)
        convoy->strides[i] = (Stride){convoy->watches[i].ready_s[WATCHED_ROUNDS],
                                      convoy->watches[i].incoming[WATCHED_ROUNDS - 1].drained_s};
    int furthest = 0;
    double gathered_s = INFINITY;
    for (int round = convoy->first_watched + WATCHED_ROUNDS + 1; round <= convoy->steady_end; round++) {
        Spread spread = step_strides(convoy);
        if (round == convoy->from_round)
            gathered_s = spread.last_s;
        if (spread.first_s >= gathered_s &&
            (!may_be_disturbed ||
             spread.last_s - spread.first_s <= LATEST_FOLLOWER * (spread.last_s - gathered_s)))
            furthest = round;
    }
    return furthest;
}

static void decide(Convoy *convoy, const Execution *execution)
{
    convoy->from_round = convoy->leader_round + 1;
    bool promising = convoy->tenant.disturbed_s < convoy->watched_since_s &&
                     !fabric_is_impaired(world.fabric) &&
                     convoy->from_round + SHORTEST_LEAP <= convoy->steady_end &&
                     ring_pace_fit(convoy->watches, convoy->n_members, convoy->paces);
    convoy->to_round =
        promising ? furthest_round(convoy, world.has_faults || execution->call.size < world.n_ranks) : 0;
    if (convoy->to_round - convoy->from_round < SHORTEST_LEAP) {
        watch_later(convoy, execution);
        return;
    }
    convoy->phase = GATHERING;
    convoy->n_counted = 0;
}

/* Ends the leap at `to_round`, or at the first round that the last lane reaches at or after `until_s`. */
static void set_wakes(Convoy *convoy, double until_s)
{
    memcpy(convoy->strides, convoy->start, convoy->n_members * sizeof(Stride));
    for (int round = convoy->from_round + 1; round <= convoy->to_round; round++) {
        if (isinf(until_s))
            ring_pace_step(convoy->paces, convoy->n_members, convoy->strides);
        else if (step_strides(convoy).last_s >= until_s)
            convoy->to_round = round;
    }
    double last_s = world_now_s();
    for (int i = 0; i < convoy->n_members; i++) {
        double start_s = ring_pace_start_s(convoy->paces, convoy->strides, i);
        events_set(world.events, &convoy->members[i].wake, start_s);
        last_s = MAX(last_s, start_s);
    }
    convoy->tenant.n_repeats = convoy->to_round - convoy->from_round;
    convoy->tenant.repeats_until_s = last_s;
}

static const Step *step_of(const Lane *lane, StepKind kind)
{
    const Step *step = lane->round.steps;
    while (step->kind != kind)
        step++;
    return step;
}

static void move_data(const Convoy *convoy, int round)
{
    const Member *members = convoy->members;
    for (int i = 0; i < convoy->n_members; i++)
        lane_load_round(members[i].lane, round);
    for (int i = 0; i < convoy->n_members; i++) {
        const Member *sender = &members[convoy->paces[i].previous];
        const Step *send = step_of(sender->lane, STEP_SEND);
        const Execution *execution = members[i].lane->execution;
        guard_copy(rank_of(&members[i]),
                   execution_address(execution, step_of(members[i].lane, STEP_RECEIVE)->to), rank_of(sender),
                   execution_address(sender->lane->execution, send->from),
                   send->count * execution->call.element_bytes);
    }
    for (int i = 0; i < convoy->n_members; i++) {
        guard_act_for(rank_of(&members[i]));
        lane_run_local_steps(members[i].lane);
    }
    guard_act_for(NULL);
}

/* Does what the rounds of the leap would have done. */
static void land(Convoy *convoy)
{
    const Execution *any = convoy->members[0].lane->execution;
    convoy->phase = OVER;
    for (int round = convoy->from_round; any->carries && round < convoy->to_round; round++)
        move_data(convoy, round);
    for (int i = 0; i < convoy->n_members; i++) {
        convoy->members[i].lane->next_round = convoy->to_round;
        world.sent_bytes += (double)convoy->members[i].sent_bytes * (convoy->to_round - convoy->from_round);
    }
    world.leapt_messages += (double)convoy->n_members * (convoy->to_round - convoy->from_round);
    tenant_settle_repeats(&convoy->tenant);
    convoy->leader_round = convoy->to_round;
    convoy->patience = 0;
    plan_watch(convoy, any, convoy->to_round + 1);
}

static void wake(Timer *timer)
{
    Member *member = OWNER_OF(timer, Member, wake);
    if (member->convoy->phase == LEAPING)
        land(member->convoy);
    Rank *rank = rank_of(member);
    Lane *lane = g_steal_pointer(&member->lane);
    rank_count_moving(rank, -1);
    if (rank->life != RANK_ALIVE)
        return;
    guard_act_for(rank);
    lane_resume(lane);
    guard_act_for(NULL);
}

static void disturbed(Tenant *tenant)
{
    Convoy *convoy = OWNER_OF(tenant, Convoy, tenant);
    if (convoy->phase == LEAPING)
        set_wakes(convoy, world_now_s());
    if (convoy->phase != GATHERING)
        return;
    convoy->phase = OVER;
    for (int i = 0; i < convoy->n_members; i++)
        if (convoy->members[i].lane)
            events_set(world.events, &convoy->members[i].wake, world_now_s());
}

static void stop(Convoy *convoy, Lane *lane, double ready_s)
{
    Member *member = member_of(lane);
    member->lane = lane;
    lane->round.length = lane->n_posts = 0;
    convoy->start[member - convoy->members] = (Stride){ready_s, member->last_incoming.drained_s};
    rank_count_moving(rank_of(member), 1);
    if (++convoy->n_counted < convoy->n_members)
        return;
    convoy->phase = LEAPING;
    convoy->tenant.repeats_since_s = world_now_s();
    set_wakes(convoy, INFINITY);
}

bool convoy_holds(Lane *lane)
{
    Convoy *convoy = lane->execution->convoy;
    convoy->leader_round = MAX(convoy->leader_round, lane->next_round);
    double ready_s = transport_occupy(world.transport, lane->execution->request->comm->owner->index, 0);
    if (convoy->phase == GATHERING && lane->next_round == convoy->from_round) {
        stop(convoy, lane, ready_s);
        return true;
    }
    int watched = lane->next_round - convoy->first_watched;
    if (convoy->phase != WATCHING || watched < 0 || watched > WATCHED_ROUNDS)
        return false;
    convoy->watched_since_s = MIN(convoy->watched_since_s, world_now_s());
    convoy->watches[member_of(lane) - convoy->members].ready_s[watched] = ready_s;
    if (watched == WATCHED_ROUNDS && ++convoy->n_counted == convoy->n_members)
        decide(convoy, lane->execution);
    return false;
}

/* The lane's place among the watched rounds, or -1. */
static int watched_round(const Convoy *convoy, const Lane *lane)
{
    int watched = lane->next_round - 1 - convoy->first_watched;
    return convoy->phase == WATCHING && watched >= 0 && watched < WATCHED_ROUNDS ? watched : -1;
}

void convoy_mark(const Lane *lane, Post *post, const Step *step)
{
    Convoy *convoy = lane->execution->convoy;
    Member *member = member_of(lane);
    bool sampled = watched_round(convoy, lane) == 0;
    post->tenancy = (Tenancy){&convoy->tenant, sampled};
    post->passage = &member->last_incoming;
    if (!sampled)
        return;
    Watch *watch = &convoy->watches[member - convoy->members];
    *(step->kind == STEP_SEND ? &watch->next : &watch->previous) = index_of(lane, step->peer);
    if (step->kind == STEP_SEND)
        member->sent_bytes = post->size_bytes;
}

void convoy_note_done(const Lane *lane, const Post *post)
{
    Convoy *convoy = lane->execution->convoy;
    int watched = watched_round(convoy, lane);
    if (watched < 0)
        return;
    const Member *member = member_of(lane);
    Watch *watch = &convoy->watches[member - convoy->members];
    (post->is_send ? watch->sent_s : watch->received_s)[watched] = world_now_s();
    if (!post->is_send)
        watch->incoming[watched] = member->last_incoming;
}

static void convoy_free(void *data)
{
    Convoy *convoy = data;
    tenant_clear(&convoy->tenant);
    g_free(convoy->members);
    g_free(convoy->watches);
    g_free(convoy->paces);
    g_free(convoy->start);
    g_free(convoy->strides);
    g_free(convoy);
}

static Convoy *convoy_new(const Execution *execution)
{
    int n_members = execution->n_lanes * execution->call.size;
    Convoy *convoy = g_new(Convoy, 1);
    *convoy = (Convoy){.n_members = n_members,
                       .members = g_new(Member, n_members),
                       .watches = g_new(Watch, n_members),
                       .paces = g_new(Pace, n_members),
                       .start = g_new(Stride, n_members),
                       .strides = g_new(Stride, n_members)};
    for (int i = 0; i < n_members; i++)
        convoy->members[i] = (Member){{wake}, .convoy = convoy};
    tenant_init(&convoy->tenant, fabric_flows(world.fabric), disturbed);
    plan_watch(convoy, execution, 2);
    return convoy;
}

static void break_up(Convoy *convoy)
{
    disturbed(&convoy->tenant);
    if (convoy->phase == LEAPING)
        land(convoy);
    convoy->phase = OVER;
}

Convoy *convoy_join(Execution *execution)
{
    Meeting *meeting = execution->meeting;
    bool fits = world.runtime->shortcuts && execution->algorithm->steady_until &&
                execution->call.size > SHORTEST_LEAP && !meeting->mismatched && !meeting->is_lone;
    /* A rank that does not join keeps the others from ever completing a watch. */
    if (!fits)
        return NULL;
    if (!meeting->shared) {
        meeting->shared = convoy_new(execution);
        meeting->free_shared = convoy_free;
    }
    return meeting->shared;
}

void convoy_leave(Execution *execution)
{
    Convoy *convoy = execution->convoy;
    break_up(convoy);
    /* Its messages may outlive the meeting, and they point to the convoy. */
    execution->meeting->free_shared = (GDestroyNotify)tenant_clear;
    for (const Lane *lane = execution->lanes; lane < execution->lanes + execution->n_lanes; lane++) {
        Member *member = lane->execution ? member_of(lane) : NULL;
        if (!member || !member->lane)
            continue;
        events_cancel(world.events, &member->wake);
        rank_count_moving(rank_of(member), -1);
        member->lane = NULL;
    }
}
