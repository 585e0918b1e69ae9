#include "sim/mpi/messages/executor.h"

#include "collectives/offload.h"
#include "sim/base/prefetch.h"
#include "sim/mpi/core/guard.h"
#include "sim/mpi/core/world.h"
#include "sim/mpi/messages/interceptor.h"
#include "sim/mpi/messages/shortcuts/choice.h"
#include "sim/mpi/messages/shortcuts/repeated_call.h"

static void advance(Lane *lane);

/* With the operation in the tag, mismatched collectives wait for one another and do not exchange data. */
static int tag_of(const Lane *lane)
{
    const Execution *execution = lane->execution;
    return (int)(execution->meeting->number & 0xffff) << 14 | (int)execution->call.operation << 10 |
           (lane->index & 0x3ff);
}

static void post_done(Post *post)
{
    Lane *lane = ((LanePost *)post)->lane;
    Execution *execution = lane->execution;
    if (G_UNLIKELY(post->error)) {
        execution_withdraw(execution);
        execution->finished(execution, post->error);
        return;
    }
    execution->request->step = MAX(execution->request->step, post->step);
    prefetch(lane->round.steps, 0, 192);
    if (execution->convoy)
        convoy_note_done(lane, post);
    if (--lane->n_open == 0)
        advance(lane);
}

static void open_post(Lane *lane, const Step *step)
{
    const Execution *execution = lane->execution;
    const Request *request = execution->request;
    const Comm *comm = request->comm;
    bool sends = step->kind == STEP_SEND;
    LanePost *posted = &lane->posts[lane->n_posts++];
    posted->lane = lane;
    Post *post = &posted->post;
    post->done = post_done;
    post->rank = execution->rank;
    post->envelope =
        (Envelope){comm_context(comm, TRAFFIC_COLLECTIVE), sends ? comm->rank : step->peer, tag_of(lane)};
    post->peer = comm->team->members[step->peer];
    post->rail = step->rail;
    post->kernel = execution->call.kernel;
    post->mode = execution->call.kernel.in_lock_step ? SEND_SYNCHRONOUS : SEND_STANDARD;
    post->data = execution_address(execution, sends ? step->from : step->to);
    post->size_bytes = step->count * execution->call.element_bytes;
    post->call = request->call;
    post->step = request->step;
    post->tenancy = execution->tenancy;
    post->passage = NULL;
    if (execution->convoy)
        convoy_mark(lane, post, step);
    if (execution->repeated && sends)
        repeated_call_note_send(execution, step);
    lane->n_open++;
    if (!sends)
        mail_receive(post);
    else if (G_UNLIKELY(execution->tap))
        execution->tap->send(execution->tap, post);
    else
        mail_send(post);
}

static void open_posts(Lane *lane, StepKind kind)
{
    for (int i = 0; i < lane->round.length && !lane->execution->stopped; i++)
        if (lane->round.steps[i].kind == kind)
            open_post(lane, &lane->round.steps[i]);
}

static bool is_copy_onto_itself(const Execution *execution, const Step *step)
{
    if (execution->carries)
        return execution_address(execution, step->from) == execution_address(execution, step->to);
    return execution->in_place && step->from.buffer == BUFFER_INPUT && step->to.buffer == BUFFER_OUTPUT;
}

double execution_local_step_s(const Execution *execution, const Step *step)
{
    size_t size_bytes = step->rail == RAIL_IN_SWITCHES ? 0 : step->count * execution->call.element_bytes;
    if (step->kind == STEP_REDUCE)
        return costs_reduce_s(&world.stack, size_bytes);
    return step->kind == STEP_COPY && !is_copy_onto_itself(execution, step)
               ? costs_copy_s(&world.stack, size_bytes)
               : 0;
}

void execution_run_local_step(const Execution *execution, const Step *step)
{
    size_t size_bytes = step->count * execution->call.element_bytes;
    char *from = execution_address(execution, step->from), *to = execution_address(execution, step->to);
    if (size_bytes && step->kind == STEP_REDUCE)
        execution->reduction.apply(&execution->reduction, from, to, step->count);
    else if (size_bytes && step->kind == STEP_COPY && from != to)
        memmove(to, from, size_bytes);
}

void execution_copy_message(const Execution *receiver, Place to, const Execution *sender, Place from,
                            size_t count)
{
    guard_copy(receiver->rank, execution_address(receiver, to), sender->rank, execution_address(sender, from),
               count * sender->call.element_bytes);
}

double lane_run_local_steps(const Lane *lane)
{
    double cost_s = 0;
    for (const Step *step = lane->round.steps; step < lane->round.steps + lane->round.length; step++) {
        if (step->kind == STEP_SEND || step->kind == STEP_RECEIVE)
            continue;
        cost_s += execution_local_step_s(lane->execution, step);
        if (lane->execution->carries)
            execution_run_local_step(lane->execution, step);
    }
    return cost_s;
}

bool lane_load_round(Lane *lane, int index)
{
    lane->round.length = lane->n_posts = 0;
    return lane->execution->algorithm->round(&lane->execution->call, lane->index, index, &lane->round);
}

static void make_room_for_posts(Lane *lane)
{
    int n_needed = 0;
    for (int i = 0; i < lane->round.length; i++)
        n_needed += lane->round.steps[i].kind == STEP_SEND || lane->round.steps[i].kind == STEP_RECEIVE;
    if (n_needed <= lane->posts_room)
        return;
    lane->posts = g_renew(LanePost, lane->posts == lane->pair ? NULL : lane->posts, n_needed);
    lane->posts_room = n_needed;
}

static void count_lane_ended(Execution *execution)
{
    if (--execution->n_running)
        return;
    if (execution->repeated)
        repeated_call_note_end(execution);
    execution->finished(execution, MPI_SUCCESS);
}

/* A lane holds one count in `n_open` for itself while it posts, since a post can end at once. */
static void advance(Lane *lane)
{
    Execution *execution = lane->execution;
    do {
        /* The time of copies and reductions delays whatever the rank sends next. */
        double cost_s = lane_run_local_steps(lane);
        if (cost_s > 0)
            transport_occupy(world.transport, execution->rank->index, cost_s);
        if (execution->convoy && convoy_holds(lane))
            return;
        if (!lane_load_round(lane, lane->next_round++)) {
            count_lane_ended(execution);
            return;
        }
        if (lane->round.length > lane->posts_room) {
            make_room_for_posts(lane);
        }
        lane->n_open = 1;
        open_posts(lane, STEP_RECEIVE);
        open_posts(lane, STEP_SEND);
    } while (--lane->n_open == 0 && !execution->stopped);
}

void lane_resume(Lane *lane)
{
    lane->round.length = 0;
    advance(lane);
}

void execution_start(Execution *execution)
{
    const Algorithm *algorithm = execution->algorithm;
    /* Under faults a message may leave part of the scratch unwritten. */
    if (execution->carries && algorithm->scratch_count)
        execution->buffers[BUFFER_SCRATCH] = (interceptor ? g_malloc0_n : g_malloc_n)(
            algorithm->scratch_count(&execution->call), execution->call.element_bytes);
    double ready_s = transport_occupy(world.transport, execution->rank->index, costs_call_s(&world.stack));
    execution->convoy = shortcut_for(execution);
    if (!repeated_call_holds(execution, ready_s))
        execution_run(execution);
}

void execution_run(Execution *execution)
{
    int n_lanes = collective_lanes(&execution->call);
    execution->lanes = n_lanes > 1 ? g_new0(Lane, n_lanes) : &execution->only_lane;
    execution->n_lanes = n_lanes;
    execution->n_running = n_lanes + 1;
    for (int i = 0; i < n_lanes && !execution->stopped; i++) {
        execution->lanes[i].execution = execution;
        execution->lanes[i].index = i;
        execution->lanes[i].posts = execution->lanes[i].pair;
        execution->lanes[i].posts_room = G_N_ELEMENTS(execution->lanes[i].pair);
        advance(&execution->lanes[i]);
    }
    count_lane_ended(execution);
}

void execution_withdraw(Execution *execution)
{
    if (execution->repeated)
        repeated_call_leave(execution);
    if (execution->convoy && !execution->stopped)
        convoy_leave(execution);
    execution->stopped = true;
    for (Lane *lane = execution->lanes; lane < execution->lanes + execution->n_lanes; lane++)
        for (int i = 0; i < lane->n_posts; i++)
            mail_withdraw(&lane->posts[i].post);
}

void execution_clear(Execution *execution)
{
    for (int i = 0; i < execution->n_lanes; i++) {
        g_free(execution->lanes[i].round.steps);
        if (execution->lanes[i].posts != execution->lanes[i].pair)
            g_free(execution->lanes[i].posts);
    }
    if (execution->n_lanes > 1)
        g_free(execution->lanes);
    g_free(execution->buffers[BUFFER_SCRATCH]);
}

void execution_describe(const Execution *execution, GString *text)
{
    for (const Lane *lane = execution->lanes; lane < execution->lanes + execution->n_lanes; lane++) {
        for (int i = 0; i < lane->n_posts; i++) {
            if (lane->posts[i].post.is_open) {
                g_string_append_printf(text, "for rank %d", lane->posts[i].post.peer);
                return;
            }
        }
    }
    int absentee = execution->repeated ? repeated_call_absentee(execution) : -1;
    if (absentee >= 0)
        g_string_append_printf(text, "for rank %d", absentee);
    else
        g_string_append(text, "for the ranks that have not come");
}
