#include "tests/unit/collectives/interpreter.h"

#include "collectives/offload.h"

#include <string.h>

enum { DONE = -1 };

typedef struct {
    Member *member;
    Round round;
    int index, n_open;
    bool ended;
    double start_time, end_time;
} Lane;

typedef struct {
    Lane *lanes; /* of one lane number, by rank */
    int size, number;
    Costs costs;
    const char *problem;
} Machine;

Value value_combine(Value left, Value right, bool commutative)
{
    if (commutative)
        return (Value){left.scale + right.scale, left.shift + right.shift};
    return (Value){left.scale * right.scale, left.scale * right.shift + left.shift};
}

static Value *locate(Machine *machine, const Member *member, Place place, size_t count)
{
    const Vector *vector = &member->buffers[place.buffer];
    if (count && (place.offset < 0 || place.offset + count > vector->count))
        machine->problem = "a step leaves its buffer";
    return count && !machine->problem ? vector->values + place.offset : NULL;
}

static void store(Machine *machine, const Member *source, const Step *from, Member *target, const Step *to)
{
    const Value *read = locate(machine, source, from->from, from->count);
    Value *written = locate(machine, target, to->to, to->count);
    if (from->count != to->count)
        machine->problem = "a send and its receive differ in size";
    if (machine->problem || !to->count || (read == written && to->kind == STEP_COPY))
        return;
    if (to->to.buffer == BUFFER_INPUT)
        machine->problem = "a step writes to the input";
    if (read < written + to->count && written < read + to->count)
        machine->problem = "a step's two ends overlap";
    for (size_t i = 0; i < to->count; i++)
        written[i] =
            to->kind == STEP_REDUCE ? value_combine(read[i], written[i], target->call.commutative) : read[i];
}

static bool is_transfer(const Step *step)
{
    return step->kind == STEP_SEND || step->kind == STEP_RECEIVE;
}

static void check_transfer(Machine *machine, const Lane *lane, const Step *step)
{
    const Member *member = lane->member;
    if (step->peer < 0 || step->peer >= machine->size || step->peer == member->call.rank)
        machine->problem = "a message has no proper peer";
    if (step->rail < RAIL_IN_SWITCHES || step->rail >= member->call.layout->n_rails)
        machine->problem = "a message has no proper rail";
    const Value *written = step->kind == STEP_RECEIVE ? locate(machine, member, step->to, step->count) : NULL;
    for (const Step *other = lane->round.steps; written && other < lane->round.steps + lane->round.length;
         other++) {
        if (other == step || !is_transfer(other))
            continue;
        const Value *used =
            locate(machine, member, other->kind == STEP_SEND ? other->from : other->to, other->count);
        if (used && used < written + step->count && written < used + other->count)
            machine->problem = "a receive overlaps another message of its round";
    }
}

static void next_round(Machine *machine, Lane *lane)
{
    for (const Step *step = lane->round.steps; step < lane->round.steps + lane->round.length; step++)
        if (!is_transfer(step))
            store(machine, lane->member, step, lane->member, step);
    const Collective *call = &lane->member->call;
    lane->round.length = 0;
    lane->start_time = lane->end_time;
    lane->ended = !call->algorithm->round(call, machine->number, lane->index++, &lane->round);
    if (lane->ended && call->algorithm->length && machine->number == 0 &&
        call->algorithm->length(call) != lane->index - 1)
        machine->problem = "the length is not the number of rounds";
    for (const Step *step = lane->round.steps; step < lane->round.steps + lane->round.length; step++) {
        if (is_transfer(step)) {
            check_transfer(machine, lane, step);
            lane->n_open++;
        }
    }
}

static bool deliver(Machine *machine, Lane *sender, Step *send)
{
    Lane *receiver = &machine->lanes[send->peer];
    for (Step *step = receiver->round.steps; step < receiver->round.steps + receiver->round.length; step++) {
        if (step->kind != STEP_RECEIVE || step->peer != sender->member->call.rank)
            continue;
        store(machine, sender->member, send, receiver->member, step);
        double end_time = MAX(sender->start_time, receiver->start_time) + machine->costs.alpha +
                          machine->costs.beta * send->count;
        sender->end_time = MAX(sender->end_time, end_time);
        receiver->end_time = MAX(receiver->end_time, end_time);
        send->peer = step->peer = DONE;
        sender->n_open--;
        receiver->n_open--;
        return true;
    }
    return false;
}

/* One round at most, so that the lanes interleave and any two that share scratch disturb each other. */
static bool advance(Machine *machine, Lane *lane)
{
    if (lane->ended || machine->problem)
        return false;
    if (lane->n_open == 0) {
        next_round(machine, lane);
        return true;
    }
    bool moved = false;
    for (Step *step = lane->round.steps; step < lane->round.steps + lane->round.length; step++)
        if (step->kind == STEP_SEND && step->peer != DONE)
            moved |= deliver(machine, lane, step);
    return moved;
}

static void give_scratch(Member *member)
{
    const Algorithm *algorithm = member->call.algorithm;
    Vector *scratch = &member->buffers[BUFFER_SCRATCH];
    scratch->count = algorithm->scratch_count ? algorithm->scratch_count(&member->call) : 0;
    scratch->values = g_new(Value, scratch->count + 1);
    memset(scratch->values, 0x5b, scratch->count * sizeof(Value));
}

const char *interpret(Member *members, int size, Costs costs)
{
    const Collective *call = &members[0].call;
    int n_lanes = call->algorithm->lanes ? call->algorithm->lanes(call) : 1;
    g_autofree Lane *lanes = g_new0(Lane, n_lanes * size);
    Machine machine = {.size = size, .costs = costs};
    for (int rank = 0; rank < size; rank++)
        give_scratch(&members[rank]);
    for (int i = 0; i < n_lanes * size; i++)
        lanes[i].member = &members[i % size];
    for (bool moved = true; moved;) {
        moved = false;
        for (machine.number = 0; machine.number < n_lanes; machine.number++) {
            machine.lanes = &lanes[machine.number * size];
            for (int rank = 0; rank < size; rank++)
                moved |= advance(&machine, &machine.lanes[rank]);
        }
    }
    for (Lane *lane = lanes; lane < lanes + n_lanes * size; lane++) {
        if (!lane->ended && !machine.problem)
            machine.problem = "deadlock";
        lane->member->end_time = MAX(lane->member->end_time, lane->end_time);
        g_free(lane->round.steps);
    }
    for (int rank = 0; rank < size; rank++)
        g_free(members[rank].buffers[BUFFER_SCRATCH].values);
    return machine.problem;
}
