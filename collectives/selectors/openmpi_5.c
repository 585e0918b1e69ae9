/* Open MPI 5.0: the `han` component takes the calls that it can split into two levels, and leaves the others,
 * and each level, to the rules of 4.1. */
#include "collectives/algorithms.h"
#include "collectives/selectors/selectors.h"

static const Algorithm *const two_level[COLL_COUNT] = {
    [COLL_BARRIER] = &barrier_hierarchical,     [COLL_BCAST] = &bcast_hierarchical,
    [COLL_REDUCE] = &reduce_hierarchical,       [COLL_ALLREDUCE] = &allreduce_hierarchical,
    [COLL_GATHER] = &gather_hierarchical,       [COLL_SCATTER] = &scatter_hierarchical,
    [COLL_ALLGATHER] = &allgather_hierarchical,
};

void select_openmpi_5(Collective *call)
{
    const Algorithm *algorithm = two_level[call->operation];
    bool has_levels = call->layout->n_nodes > 1 && call->layout->ranks_per_node > 1;
    if (algorithm && has_levels && !(algorithm->refusal && algorithm->refusal(call)))
        call->algorithm = algorithm;
    else
        select_openmpi_4_1(call);
}
