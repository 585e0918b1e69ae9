#include "sim/mpi/messages/shortcuts/data_tape.h"

#include "collectives/walk.h"
#include "sim/mpi/core/guard.h"
#include "sim/mpi/messages/shortcuts/tape.h"

/* A message is a receive whose `from` is the sender's. */
typedef struct {
    int rank;
    Step step;
} Move;

typedef struct {
    Walker walker;
    int n_ranks;
    GArray *tape;
} Writer;

static bool write_move(Writer *writer, int member, Step step)
{
    if (step.count)
        g_array_append_vals(writer->tape, &(Move){member % writer->n_ranks, step}, 1);
    return tape_has_room(writer->tape, writer->n_ranks);
}

static bool write_message(Walker *walker, int sender G_GNUC_UNUSED, const Round *sending G_GNUC_UNUSED,
                          const Step *send, int receiver, const Step *receive)
{
    Step step = *receive;
    step.from = send->from;
    step.count = MIN(send->count, receive->count);
    return write_move((Writer *)walker, receiver, step);
}

static bool write_local_steps(Walker *walker, int member, const Round *round)
{
    for (const Step *step = round->steps; step < round->steps + round->length; step++)
        if ((step->kind == STEP_COPY || step->kind == STEP_REDUCE) &&
            !write_move((Writer *)walker, member, *step))
            return false;
    return true;
}

GArray *data_tape_new(const Collective *call)
{
    g_autoptr(GArray) tape = g_array_new(false, false, sizeof(Move));
    Writer writer = {{write_message, write_local_steps}, call->size, tape};
    return schedule_walk(call, &writer.walker) ? g_steal_pointer(&tape) : NULL;
}

void data_tape_play(const GArray *tape, Execution *const *executions)
{
    for (guint i = 0; i < tape->len; i++) {
        const Move *move = &g_array_index(tape, Move, i);
        const Execution *execution = executions[move->rank];
        guard_act_for(execution->rank);
        if (move->step.kind == STEP_RECEIVE)
            execution_copy_message(execution, move->step.to, executions[move->step.peer], move->step.from,
                                   move->step.count);
        else
            execution_run_local_step(execution, &move->step);
    }
    guard_act_for(NULL);
}
