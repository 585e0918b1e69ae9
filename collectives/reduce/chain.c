/* Pipelined chain reduction. With channels, one chain runs on each rail.
 * Needs: a commutative operation.
 * Cost:  (p - 2 + s)(alpha + n/s beta) for s segments. */
#include "collectives/algorithms.h"
#include "collectives/patterns/channel.h"
#include "collectives/patterns/pipeline.h"

const Algorithm reduce_chain = {
    .name = "chain",
    .help = "Segments pass along a row of ranks; NCCL's ring reduction",
    .refusal = refuse_non_commutative,
    .lanes = channel_lanes,
    .tree = tree_chain_to_root,
    .scratch_count = tree_reduce_scratch,
    .length = tree_reduce_length,
    .round = tree_reduce_round,
};
