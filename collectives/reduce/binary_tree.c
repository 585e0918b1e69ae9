/* Binary-tree reduction.
 * Needs: a commutative operation.
 * Cost:  floor(log2 p)(alpha + 2n beta), less if segmented. */
#include "collectives/algorithms.h"
#include "collectives/patterns/pipeline.h"

const Algorithm reduce_binary_tree = {
    .name = "binary-tree",
    .help = "Each rank adds two children",
    .refusal = refuse_non_commutative,
    .tree = tree_binary,
    .scratch_count = tree_reduce_scratch,
    .length = tree_reduce_length,
    .round = tree_reduce_round,
};
