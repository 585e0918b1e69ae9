/* Binary-tree broadcast.
 * Needs: nothing.
 * Cost:  floor(log2 p)(alpha + 2n beta), less if segmented. */
#include "collectives/algorithms.h"
#include "collectives/patterns/pipeline.h"

const Algorithm bcast_binary_tree = {
    .name = "binary-tree",
    .help = "Each rank forwards to two others",
    .tree = tree_binary,
    .length = tree_bcast_length,
    .round = tree_bcast_round,
};
