/* Linear all-to-all, with equal or listed blocks.
 * Needs: nothing.
 * Cost:  alpha for each batch, and (p - 1) n beta for blocks of n.
 * Omits: Open MPI posts all messages at once; this posts them in batches that fill the link. */
#include "collectives/algorithms.h"
#include "collectives/patterns/shift.h"

/* Enough to keep both the network and the path inside a node busy. Listed blocks get no more, since all ranks
 * must agree on the batches and none knows the others' blocks. */
enum { LEAST_BATCH = 16 };

static bool make_round(const Collective *call, int lane G_GNUC_UNUSED, int index, Round *round)
{
    return shift_round(call,
                       call->input.counts ? LEAST_BATCH : MAX(blocks_in_flight(call->count), LEAST_BATCH),
                       index, round);
}

const Algorithm alltoall_linear = {
    .name = "linear",
    .help = "Many sends and receives at once",
    .round = make_round,
};
