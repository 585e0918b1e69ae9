/* K-nomial-tree reduction.
 * Needs: a commutative operation.
 * Cost:  at most ceil(log_k p) hops; the root receives up to (k - 1) n for each. */
#include "collectives/algorithms.h"
#include "collectives/patterns/pipeline.h"

const Algorithm reduce_knomial = {
    .name = "knomial",
    .help = "A binomial tree of radix 4",
    .refusal = refuse_non_commutative,
    .tree = tree_knomial,
    .scratch_count = tree_reduce_scratch,
    .length = tree_reduce_length,
    .round = tree_reduce_round,
};
