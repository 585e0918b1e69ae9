#include "sim/mpi/messages/shortcuts/repeated_call.h"

#include "collectives/offload.h"
#include "sim/mpi/core/failures.h"
#include "sim/mpi/core/guard.h"
#include "sim/mpi/core/world.h"
#include "sim/mpi/messages/interceptor.h"
#include "sim/mpi/messages/shortcuts/data_tape.h"
#include "sim/mpi/messages/shortcuts/recording.h"

#include <math.h>

/* Smaller calls run quickly enough as they are. */
enum { FEWEST_RANKS = 128 };

/* Ranks that are let go before a fault start late, by a call's length at most. So they are held only if they
 * would have waited this many lengths by then. */
enum { LENGTHS_BEFORE_A_FAULT = 100 };

typedef enum { PASSING, WATCHING, HOLDING, LEAPING, LANDED } Phase;

typedef struct {
    Timer end;
    RepeatedCall *call;
} Member;

struct RepeatedCall {
    Phase phase;
    Recording *recording;
    int n_ranks, n_arrived, n_ended;
    bool has_the_fabric; /* its flows are sampled, or it stands in for samples */
    /* By rank. An execution is listed while it is held. */
    Execution **executions;
    Member *members;
    Visit *visits;
    Timer turn; /* when it leaps, or lets the ranks go */
    GList link; /* among the holding calls */
};

/* Only a call of all ranks can have the fabric to itself, so one tenant serves them all. */
static Tenant tenant;
static bool is_tenant_busy;
static GQueue holding;

static void let_go(Timer *timer)
{
    RepeatedCall *call = OWNER_OF(timer, RepeatedCall, turn);
    for (int rank = 0; rank < call->n_ranks; rank++) {
        Execution *execution = g_steal_pointer(&call->executions[rank]);
        if (!execution || execution->rank->life != RANK_ALIVE)
            continue;
        guard_act_for(execution->rank);
        execution_run(execution);
        guard_act_for(NULL);
    }
}

static void take_turn(RepeatedCall *call, void (*fire)(Timer *timer), double time_s)
{
    events_cancel(world.events, &call->turn);
    /* A job whose ranks wait for one that never comes is found idle at once, not at the deadline. */
    call->turn = (Timer){fire, .background = time_s > world_now_s()};
    if (isfinite(time_s))
        events_set(world.events, &call->turn, time_s);
}

static void stop_holding(RepeatedCall *call, Phase phase)
{
    g_queue_unlink(&holding, &call->link);
    call->phase = phase;
}

static void stop_watching(RepeatedCall *call)
{
    call->recording->is_watching = false;
    is_tenant_busy &= !call->has_the_fabric;
    call->phase = PASSING;
}

/* The call runs message by message from here. */
static void call_off(RepeatedCall *call)
{
    if (call->phase == WATCHING) {
        stop_watching(call);
        call->recording->method = METHOD_NONE;
    } else if (call->phase == HOLDING) {
        stop_holding(call, PASSING);
        take_turn(call, let_go, world_now_s());
    }
}

static void lose_patience(Timer *timer)
{
    RepeatedCall *call = OWNER_OF(timer, RepeatedCall, turn);
    if (call->recording->method == METHOD_REPLAY)
        backoff_lengthen(&call->recording->backoff);
    call_off(call);
}

static void disturbed(Tenant *self)
{
    static uint64_t n_changes;
    while (n_changes != tenants_changes(self->flows) && holding.head)
        call_off(holding.head->data);
    n_changes = tenants_changes(self->flows);
}

static void land(RepeatedCall *call)
{
    call->phase = LANDED;
    world.sent_bytes += call->recording->sent_bytes;
    world.leapt_messages += call->recording->n_messages;
    if (!call->has_the_fabric)
        return;
    tenant_settle_repeats(&tenant);
    is_tenant_busy = false;
}

static void end_leap(Timer *timer)
{
    Member *member = OWNER_OF(timer, Member, end);
    RepeatedCall *call = member->call;
    ptrdiff_t index = member - call->members;
    if (call->phase == LEAPING)
        land(call);
    Execution *execution = g_steal_pointer(&call->executions[index]);
    if (execution->rank->life != RANK_ALIVE)
        return;
    rank_count_as_transfer(
        execution->rank, MIN(call->visits[index].transfer_s, world_now_s() - call->visits[index].arrived_s));
    guard_act_for(execution->rank);
    execution->finished(execution, MPI_SUCCESS);
    guard_act_for(NULL);
}

static bool time_by_recurrence(RepeatedCall *call)
{
    Recording *recording = call->recording;
    timing_tape_play(recording->timing, call->visits);
    if (visits_span(call->visits, call->n_ranks).last_end_s >= events_next_upset_s(world.events))
        return false;
    recording->leaps_left = timing_tape_carry(recording->timing) ? recording->leaps_left - 1 : 0;
    return true;
}

/* With every rank in the call, no message under way and no fault due, nothing can come between. */
static bool time_by_replay(RepeatedCall *call)
{
    const Recording *recording = call->recording;
    Span span = visits_span(call->visits, call->n_ranks);
    double shift_s = span.last_arrival_s - recording->span.last_arrival_s;
    for (int rank = 0; rank < call->n_ranks; rank++) {
        if (world.ranks[rank].n_moving)
            return false;
        call->visits[rank].ended_s = recording->visits[rank].ended_s + shift_s;
    }
    if (span.last_arrival_s - span.first_arrival_s > ARRIVAL_WINDOW * span_length_s(recording->span) ||
        recording->span.last_end_s + shift_s >= events_next_upset_s(world.events) ||
        !tenant_claim(&tenant, recording->samples))
        return false;
    is_tenant_busy = call->has_the_fabric = true;
    tenant.n_repeats = 1;
    tenant.repeats_since_s = world_now_s();
    tenant.repeats_until_s = recording->span.first_end_s + shift_s;
    return true;
}

static void leap(Timer *timer)
{
    RepeatedCall *call = OWNER_OF(timer, RepeatedCall, turn);
    Recording *recording = call->recording;
    if (recording->method != METHOD_RECURRENCE)
        recording_judge(recording, call->executions[0]);
    if (!(recording->method == METHOD_RECURRENCE && time_by_recurrence(call)) &&
        !(recording->method == METHOD_REPLAY && time_by_replay(call))) {
        lose_patience(timer);
        return;
    }
    if (call->executions[0]->carries)
        data_tape_play(recording->data, call->executions);
    stop_holding(call, LEAPING);
    int step = 0;
    for (int rank = 0; rank < call->n_ranks; rank++)
        step = MAX(step, call->executions[rank]->request->step);
    for (int rank = 0; rank < call->n_ranks; rank++) {
        call->executions[rank]->request->step = step;
        call->visits[rank].transfer_s = recording->visits[rank].transfer_s;
        call->members[rank] = (Member){{end_leap}, call};
        events_set(world.events, &call->members[rank].end, call->visits[rank].ended_s);
    }
}

static void hold_until(RepeatedCall *call, double latest_s)
{
    call->phase = HOLDING;
    call->executions = g_new0(Execution *, call->n_ranks);
    call->members = g_new0(Member, call->n_ranks);
    call->visits = g_new0(Visit, call->n_ranks);
    g_queue_push_tail_link(&holding, &call->link);
    take_turn(call, lose_patience, latest_s);
}

static void hold_if_no_fault_is_near(RepeatedCall *call)
{
    const Recording *recording = call->recording;
    double length_s = span_length_s(recording->span), upset_s = events_next_upset_s(world.events);
    double window_end_s = world_now_s() + ARRIVAL_WINDOW * length_s;
    if (recording->method == METHOD_REPLAY && window_end_s + length_s < upset_s)
        hold_until(call, window_end_s);
    else if (recording->method == METHOD_RECURRENCE &&
             world_now_s() + LENGTHS_BEFORE_A_FAULT * length_s < upset_s)
        hold_until(call, upset_s - 4 * length_s);
}

static void watch(RepeatedCall *call)
{
    call->phase = WATCHING;
    recording_begin(call->recording, call->n_ranks);
    call->has_the_fabric = call->n_ranks == world.n_ranks;
    if (!call->has_the_fabric)
        return;
    is_tenant_busy = true;
    tenant_forget_samples(&tenant);
    tenant.disturbed_s = -INFINITY;
}

/* The first rank to come decides, often while others are still in the call before. */
static void plan(RepeatedCall *call, const Execution *first)
{
    Recording *recording = call->recording;
    bool is_of_all = call->n_ranks == world.n_ranks;
    recording_judge(recording, first);
    if (recording->is_watching && recording->method == METHOD_RECURRENCE) {
        hold_if_no_fault_is_near(call);
    } else if (recording->is_watching) {
        Span span = visits_span(recording->visits, call->n_ranks);
        double window_s = ARRIVAL_WINDOW * (world_now_s() - span.last_arrival_s);
        if (is_of_all && span.last_arrival_s - span.first_arrival_s <= window_s)
            hold_until(call, world_now_s() + window_s);
    } else if (!backoff_passes(&recording->backoff)) {
        if (recording->method != METHOD_NONE && recording->leaps_left > 0)
            hold_if_no_fault_is_near(call);
        else if (!is_of_all || !is_tenant_busy)
            watch(call);
    }
}

static void call_free(void *data)
{
    RepeatedCall *call = data;
    call_off(call);
    events_cancel(world.events, &call->turn);
    g_free(call->executions);
    g_free(call->members);
    g_free(call->visits);
    g_free(call);
}

static bool waits_for_all(const Collective *call)
{
    if (call->operation == COLL_ALLREDUCE || call->operation == COLL_REDUCE_SCATTER ||
        call->operation == COLL_ALLGATHER || call->operation == COLL_ALLTOALL)
        return call->count * call->element_bytes > 0 && !call->input.counts;
    return call->operation == COLL_BARRIER;
}

/* A fault that waits for a call or a step cannot be seen coming. */
static bool may_repeat(const Execution *execution)
{
    const Meeting *meeting = execution->meeting;
    return world.runtime->shortcuts && execution->call.size >= FEWEST_RANKS &&
           waits_for_all(&execution->call) && execution->request->is_blocking && !execution->convoy &&
           !meeting->mismatched && !meeting->takes_no_shortcut && !world.has_unforeseen_faults &&
           !interceptor && !mail_hooks.hold && !failures_matter;
}

static RepeatedCall *call_new(const Execution *first)
{
    if (!tenant.flows)
        tenant_init(&tenant, fabric_flows(world.fabric), disturbed);
    RepeatedCall *call = g_new(RepeatedCall, 1);
    *call = (RepeatedCall){PASSING, recording_for(first), first->call.size, .link = {call}};
    first->meeting->repeated = call;
    first->meeting->free_repeated = call_free;
    if (!is_tenant_busy)
        tenant_forget_samples(&tenant);
    if (call->recording)
        plan(call, first);
    return call;
}

static double transfer_so_far_s(Rank *rank)
{
    rank_account(rank);
    return rank->transfer_s;
}

bool repeated_call_holds(Execution *execution, double ready_s)
{
    Meeting *meeting = execution->meeting;
    RepeatedCall *call = meeting->repeated;
    if (!may_repeat(execution) ||
        (call && call->recording && !execution_is_like(execution, &call->recording->likeness))) {
        meeting->is_unrepeatable = true;
        if (call)
            call_off(call);
    }
    if (meeting->is_unrepeatable)
        return false;
    call = call ? call : call_new(execution);
    if (call->n_ranks == world.n_ranks)
        execution->tenancy = (Tenancy){&tenant, call->phase == WATCHING};
    if (call->phase == PASSING)
        return false;
    execution->repeated = call;
    int rank = execution->call.rank;
    if (call->phase == WATCHING) {
        call->recording->visits[rank] =
            (Visit){world_now_s(), ready_s, .transfer_s = -transfer_so_far_s(execution->rank)};
        return false;
    }
    call->visits[rank] = (Visit){world_now_s(), ready_s};
    call->executions[rank] = execution;
    if (++call->n_arrived == call->n_ranks)
        take_turn(call, leap, world_now_s());
    return true;
}

void repeated_call_note_send(const Execution *execution, const Step *send)
{
    const RepeatedCall *call = execution->repeated;
    if (call->phase != WATCHING)
        return;
    call->recording->n_messages++;
    if (send->rail != RAIL_IN_SWITCHES)
        call->recording->sent_bytes += (double)(send->count * execution->call.element_bytes);
}

void repeated_call_note_end(const Execution *execution)
{
    RepeatedCall *call = execution->repeated;
    if (call->phase != WATCHING)
        return;
    Recording *recording = call->recording;
    Visit *visit = &recording->visits[execution->call.rank];
    visit->ended_s = transport_occupy(world.transport, execution->rank->index, 0);
    visit->transfer_s += transfer_so_far_s(execution->rank);
    if (++call->n_ended < call->n_ranks)
        return;
    recording->span = visits_span(recording->visits, call->n_ranks);
    recording->awaits_judgement = true;
    g_clear_pointer(&recording->samples, g_array_unref);
    if (call->has_the_fabric && isinf(tenant.disturbed_s))
        recording->samples = tenant_copy_samples(&tenant);
    stop_watching(call);
}

void repeated_call_leave(Execution *execution)
{
    RepeatedCall *call = g_steal_pointer(&execution->repeated);
    call_off(call);
    if (call->phase == LEAPING)
        land(call);
    if (!call->executions)
        return;
    call->executions[execution->call.rank] = NULL;
    events_cancel(world.events, &call->members[execution->call.rank].end);
}

int repeated_call_absentee(const Execution *execution)
{
    const RepeatedCall *call = execution->repeated;
    for (int rank = 0; call->phase == HOLDING && rank < call->n_ranks; rank++)
        if (!call->executions[rank])
            return execution->request->comm->team->members[rank];
    return -1;
}
