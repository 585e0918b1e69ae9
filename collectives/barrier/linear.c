/* Linear barrier.
 * Needs: nothing.
 * Cost:  2 hops; rank 0 handles 2(p - 1) messages. */
#include "collectives/algorithms.h"
#include "collectives/patterns/steps.h"

static int batches(const Collective *call)
{
    return call->rank ? 1 : (int)divide_up(call->size - 1, blocks_in_flight(0));
}

static int length(const Collective *call)
{
    return 2 * batches(call);
}

static bool make_round(const Collective *call, int lane G_GNUC_UNUSED, int index, Round *round)
{
    if (index >= length(call))
        return false;
    bool arriving = index < batches(call);
    int first = call->rank ? 0 : 1 + index % batches(call) * blocks_in_flight(0);
    int end = call->rank ? 1 : MIN(call->size, first + blocks_in_flight(0));
    for (int peer = first; peer < end; peer++) {
        if (arriving == (call->rank == 0))
            round_await(round, peer);
        else
            round_notify(round, peer);
    }
    return true;
}

const Algorithm barrier_linear = {
    .name = "linear",
    .help = "Every rank reports to rank 0, which releases them",
    .length = length,
    .round = make_round,
};
