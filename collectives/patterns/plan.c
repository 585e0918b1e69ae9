#include "collectives/patterns/plan.h"

#include "collectives/patterns/tree.h"

static int root_of(const Collective *call)
{
    switch (call->operation) {
    case COLL_BCAST:
    case COLL_REDUCE:
    case COLL_GATHER:
    case COLL_SCATTER:
        return call->root;
    default:
        return 0;
    }
}

static int leader_slot(const Collective *call, int node)
{
    int slot = call->layout->slot_of[root_of(call)];
    return slot < node_layout_ranks_on(call->layout, node) ? slot : 0;
}

bool is_node_leader(const Collective *call)
{
    return call->layout->slot_of[call->rank] == leader_slot(call, call->layout->node_of[call->rank]);
}

const char *refuse_scattered_nodes(const Collective *call)
{
    if (call->layout->consecutive && call->layout->ranks_per_node)
        return NULL;
    return "it needs the same number of consecutive ranks on every node";
}

static int rank_of_member(const Collective *call, Team team, int member)
{
    const NodeLayout *layout = call->layout;
    switch (team) {
    case TEAM_FROM_ROOT:
        return rank_after_root(call, member);
    case TEAM_NODE:
        return node_layout_rank(layout, layout->node_of[call->rank], member);
    case TEAM_LEADERS:
        return node_layout_rank(layout, member, leader_slot(call, member));
    case TEAM_SLOT:
        return node_layout_rank(layout, member, layout->slot_of[call->rank]);
    default:
        return member;
    }
}

static void number_team(const Collective *call, Team team, Collective *part)
{
    const NodeLayout *layout = call->layout;
    if (team == TEAM_FROM_ROOT) {
        part->rank = from_root(call, call->rank);
        part->root = 0;
    } else if (team == TEAM_NODE) {
        part->rank = layout->slot_of[call->rank];
        part->size = node_layout_ranks_on(layout, layout->node_of[call->rank]);
        part->root = leader_slot(call, layout->node_of[call->rank]);
    } else if (team != TEAM_ALL) {
        part->rank = layout->node_of[call->rank];
        part->size = layout->n_nodes;
        part->root = layout->node_of[part->root];
    }
}

/* The call that this rank makes in a stage; false if it takes no part. */
static bool stage_call(const Collective *call, const Stage *stage, Collective *part)
{
    if (stage->team == TEAM_LEADERS && !is_node_leader(call))
        return false;
    *part = (Collective){.operation = stage->operation,
                         .rank = call->rank,
                         .size = call->size,
                         .root = root_of(call),
                         .element_bytes = call->element_bytes,
                         .count = stage->count,
                         .input = stage->blocks,
                         .output = stage->blocks,
                         .commutative = call->commutative,
                         .algorithm = stage->algorithm,
                         .select_stage = call->select_stage};
    number_team(call, stage->team, part);
    if (!part->algorithm)
        call->select_stage(part);
    return true;
}

static void make_plan(const Collective *call, Plan *plan)
{
    plan->n_stages = 0;
    plan->scratch_count = 0;
    call->algorithm->plan(call, plan);
}

int plan_length(const Collective *call)
{
    Plan plan;
    Collective part;
    make_plan(call, &plan);
    int length = 0;
    for (int i = 0; i < plan.n_stages; i++)
        if (stage_call(call, &plan.stages[i], &part))
            length += part.algorithm->length(&part);
    return length;
}

size_t plan_scratch(const Collective *call)
{
    Plan plan;
    Collective part;
    make_plan(call, &plan);
    size_t largest = 0;
    for (int i = 0; i < plan.n_stages; i++)
        if (stage_call(call, &plan.stages[i], &part) && part.algorithm->scratch_count)
            largest = MAX(largest, part.algorithm->scratch_count(&part));
    return plan.scratch_count + largest;
}

/* Rewrites a stage's steps in the ranks and buffers of the whole call, where a copy may come to nothing. */
static void translate(const Collective *call, const Plan *plan, const Stage *stage, Round *round)
{
    const Place starts[BUFFER_COUNT] = {stage->input, stage->output, in_scratch(plan->scratch_count)};
    int n_steps = round->length;
    round->length = 0;
    for (int i = 0; i < n_steps; i++) {
        Step step = round->steps[i];
        step.from = place_after(starts[step.from.buffer], step.from.offset);
        step.to = place_after(starts[step.to.buffer], step.to.offset);
        if (step.kind == STEP_SEND || step.kind == STEP_RECEIVE)
            step.peer = rank_of_member(call, stage->team, step.peer);
        if (step.kind != STEP_COPY || step.from.buffer != step.to.buffer ||
            step.from.offset != step.to.offset)
            *round_extend(round) = step;
    }
}

bool plan_round(const Collective *call, int lane, int index, Round *round)
{
    Plan plan;
    Collective part;
    make_plan(call, &plan);
    for (int i = 0; i < plan.n_stages; i++) {
        if (!stage_call(call, &plan.stages[i], &part))
            continue;
        int length = part.algorithm->length(&part);
        if (index < length) {
            part.algorithm->round(&part, lane, index, round);
            translate(call, &plan, &plan.stages[i], round);
            return true;
        }
        index -= length;
    }
    return false;
}
