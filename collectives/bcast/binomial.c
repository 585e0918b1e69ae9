/* Binomial-tree broadcast. As in Open MPI, a rank sends to all its children at once.
 * Needs: nothing.
 * Cost:  at most log2 p hops; the root sends ceil(log2 p) n. */
#include "collectives/algorithms.h"
#include "collectives/patterns/pipeline.h"

const Algorithm bcast_binomial = {
    .name = "binomial",
    .help = "Each rank forwards to ranks at growing powers of two",
    .tree = tree_binomial,
    .length = tree_bcast_length,
    .round = tree_bcast_round,
};
