/* Round after round would visit every rank's memory for one small block. So a band of rounds goes round the
 * ring together, each two lanes behind the one before, and a lane does them all while it is in the cache. */
#include "sim/mpi/messages/shortcuts/ring_data.h"

#include "sim/base/prefetch.h"
#include "sim/mpi/core/guard.h"

enum { ROUNDS_A_BAND = 16, PREFETCHED_BYTES = 512 };

static const Step *step_of(const Lane *lane, StepKind kind)
{
    const Step *step = lane->round.steps;
    while (step->kind != kind)
        step++;
    return step;
}

static void pass_block(const Lane *sender, const Lane *receiver)
{
    const Step *send = step_of(sender, STEP_SEND);
    execution_copy_message(receiver->execution, step_of(receiver, STEP_RECEIVE)->to, sender->execution,
                           send->from, send->count);
}

static void load_round(Lane *lane, int round)
{
    lane_load_round(lane, round);
    for (const Step *step = lane->round.steps; step < lane->round.steps + lane->round.length; step++) {
        Place place = step->kind == STEP_RECEIVE ? step->to : step->from;
        if (step->kind != STEP_SEND && place.buffer != BUFFER_SCRATCH)
            prefetch(execution_address(lane->execution, place), 0,
                     (ptrdiff_t)MIN(step->count * lane->execution->call.element_bytes, PREFETCHED_BYTES));
    }
}

/* Each round begins one lane further on, where the round before has long been over. */
static Lane *end_round(Lane *const *lanes, int n_lanes, int round, int turn)
{
    int place = (round + turn) % n_lanes;
    if (turn == 0)
        pass_block(lanes[(place ? place : n_lanes) - 1], lanes[place]);
    if (turn < n_lanes - 1)
        pass_block(lanes[place], lanes[place + 1 < n_lanes ? place + 1 : 0]);
    guard_act_for(lanes[place]->execution->rank);
    lane_run_local_steps(lanes[place]);
    return lanes[place];
}

void ring_data_move(Lane *const *lanes, int n_lanes, int from_round, int to_round)
{
    for (int i = 0; i < n_lanes; i++)
        lane_load_round(lanes[i], from_round);
    for (int first = from_round; first < to_round; first += ROUNDS_A_BAND) {
        int end = MIN(first + ROUNDS_A_BAND, to_round);
        for (int lead = 0; lead < n_lanes + 2 * (end - first); lead++) {
            for (int round = first, turn = lead; round < end && turn >= 0; round++, turn -= 2) {
                Lane *lane = turn < n_lanes ? end_round(lanes, n_lanes, round, turn) : NULL;
                if (lane && round + 1 < to_round)
                    load_round(lane, round + 1);
            }
        }
    }
    guard_act_for(NULL);
}
