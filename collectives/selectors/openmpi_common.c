#include "collectives/algorithms.h"
#include "collectives/patterns/tree.h"
#include "collectives/selectors/selectors.h"

const Algorithm *openmpi_basic(Operation operation)
{
    return operation == COLL_GATHERV    ? &gather_linear
           : operation == COLL_SCATTERV ? &scatter_linear
                                        : &scan_linear;
}

static const Algorithm *substitute_for(const Collective *call)
{
    const Algorithm *chosen = call->algorithm;
    size_t size = call->size, corners = (size_t)1 << floor_log2(call->size);
    size_t bytes = call->count * call->element_bytes;
    size_t segment_bytes = call->segment_bytes == UNSEGMENTED ? 1 : call->segment_bytes;
    if (chosen == &allreduce_segmented_ring && bytes < size * segment_bytes)
        chosen = &allreduce_ring;
    if (chosen == &allreduce_ring && call->count < size)
        return &allreduce_recursive_doubling;
    if (chosen == &allreduce_rabenseifner && call->count < corners)
        return &allreduce_linear;
    if (chosen == &reduce_rabenseifner && call->count < corners)
        return &reduce_linear;
    if (chosen == &bcast_split_binary_tree && bytes / 2 < segment_bytes)
        return &bcast_chain;
    if (chosen == &bcast_scatter_allgather && call->count < size)
        return &bcast_linear;
    if (chosen == &allgather_recursive_doubling && size != corners)
        return &allgather_bruck;
    if (chosen == &allgather_neighbor_exchange && size % 2)
        return &allgather_ring;
    return chosen;
}

void openmpi_substitute(Collective *call)
{
    call->algorithm = substitute_for(call);
}
