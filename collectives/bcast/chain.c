/* Pipelined chain broadcast. With channels, one chain runs on each rail.
 * Needs: nothing.
 * Cost:  (p - 2 + s)(alpha + n/s beta) for s segments. */
#include "collectives/algorithms.h"
#include "collectives/patterns/channel.h"
#include "collectives/patterns/pipeline.h"

const Algorithm bcast_chain = {
    .name = "chain",
    .help = "Segments pass along a row of ranks; NCCL's ring broadcast",
    .lanes = channel_lanes,
    .tree = tree_chain,
    .length = tree_bcast_length,
    .round = tree_bcast_round,
};
