/* Linear broadcast.
 * Needs: nothing.
 * Cost:  alpha + (p - 1) n beta.
 * Omits: Open MPI posts all sends at once; this posts them in batches that fill the link. */
#include "collectives/algorithms.h"
#include "collectives/patterns/steps.h"

static int batch_size(const Collective *call)
{
    return blocks_in_flight(call->count * call->element_bytes);
}

static int length(const Collective *call)
{
    return call->rank == call->root ? (int)divide_up(call->size - 1, batch_size(call)) : 1;
}

static bool make_round(const Collective *call, int lane G_GNUC_UNUSED, int index, Round *round)
{
    if (index >= length(call))
        return false;
    if (call->rank != call->root) {
        round_receive(round, call->root, in_output(0), call->count);
        return true;
    }
    int batch = batch_size(call);
    for (int i = index * batch; i < MIN((index + 1) * batch, call->size - 1); i++)
        round_send(round, i + (i >= call->root), in_output(0), call->count);
    return true;
}

const Algorithm bcast_linear = {
    .name = "linear",
    .help = "The root sends to every rank",
    .length = length,
    .round = make_round,
};
