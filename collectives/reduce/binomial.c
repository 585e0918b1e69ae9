/* Binomial-tree reduction.
 * Needs: a commutative operation.
 * Cost:  ceil(log2 p)(alpha + n beta) at most.
 * Omits: Open MPI's receiving from one child while it adds the one before. */
#include "collectives/algorithms.h"
#include "collectives/patterns/pipeline.h"

const Algorithm reduce_binomial = {
    .name = "binomial",
    .help = "Each rank adds children at growing powers of two",
    .refusal = refuse_non_commutative,
    .tree = tree_binomial_runs,
    .scratch_count = tree_reduce_scratch,
    .length = tree_reduce_length,
    .round = tree_reduce_round,
};
