/* Linear all-to-all, with equal or listed blocks.
 * Needs: nothing.
 * Cost:  alpha for each batch, and (p - 1) n beta for blocks of n.
 * Omits: Open MPI posts all messages at once; this posts them in batches that fill the link. */
#include "collectives/algorithms.h"
#include "collectives/patterns/shift.h"

enum {
    SMALL_JOB_RANKS = 128,
    SMALL_JOB_BATCH = 16,       /* keeps both the network and the path inside a node busy */
    LISTED_BLOCK_BYTES = 65536, /* all ranks must agree on the batches, and none knows the others' blocks */
    LARGEST_BATCH = 64,
    ADAPTER_BYTES = 256 * 1024,
};

/* The simulator's time for each message grows with the square of the batch. In a large job nearly all
 * messages cross the network, so a batch need only fill its adapter; many ranks that share one hide one
 * another's latency. */
static int batch_size(const Collective *call)
{
    size_t block_bytes = call->input.counts ? LISTED_BLOCK_BYTES : MAX(call->count, 1);
    if (call->size <= SMALL_JOB_RANKS)
        return MAX(blocks_in_flight(block_bytes), SMALL_JOB_BATCH);
    size_t sharers = divide_up(call->size, (size_t)call->layout->n_nodes * call->layout->n_rails);
    size_t filling = divide_up(ADAPTER_BYTES, block_bytes * sharers);
    return (int)CLAMP(LARGEST_BATCH / (sharers * sharers), 1, filling);
}

static bool make_round(const Collective *call, int lane G_GNUC_UNUSED, int index, Round *round)
{
    return shift_round(call, batch_size(call), index, round);
}

const Algorithm alltoall_linear = {
    .name = "linear",
    .help = "Many sends and receives at once",
    .round = make_round,
};
