/* K-nomial-tree broadcast.
 * Needs: nothing.
 * Cost:  at most ceil(log_k p) hops; the root sends up to (k - 1) n for each. */
#include "collectives/algorithms.h"
#include "collectives/patterns/pipeline.h"

const Algorithm bcast_knomial = {
    .name = "knomial",
    .help = "A binomial tree of radix 4",
    .tree = tree_knomial,
    .length = tree_bcast_length,
    .round = tree_bcast_round,
};
