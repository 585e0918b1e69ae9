/* The fixed decision rules of the `tuned` component of Open MPI 1.3 to 4.0 (coll_tuned_decision_fixed.c). */
#include "collectives/algorithms.h"
#include "collectives/patterns/tree.h"
#include "collectives/selectors/selectors.h"

static const Algorithm *in_segments(Collective *call, const Algorithm *algorithm, size_t segment_bytes)
{
    call->segment_bytes = segment_bytes;
    return algorithm;
}

static const Algorithm *allreduce_rule(Collective *call, double bytes)
{
    if (bytes < 10000)
        return &allreduce_recursive_doubling;
    if (!call->commutative || call->count <= (size_t)call->size)
        return &allreduce_reduce_bcast;
    return bytes <= (double)call->size * MIB ? &allreduce_ring
                                             : in_segments(call, &allreduce_segmented_ring, MIB);
}

static const Algorithm *bcast_rule(Collective *call, double bytes)
{
    if (bytes < 2 * KIB)
        return &bcast_binomial;
    if (bytes < 370728)
        return in_segments(call, &bcast_split_binary_tree, KIB);
    if (call->size < 1.6134e-6 * bytes + 2.1102)
        return in_segments(call, &bcast_chain, 128 * KIB);
    if (call->size < 13)
        return in_segments(call, &bcast_split_binary_tree, 8 * KIB);
    if (call->size < 2.3679e-6 * bytes + 1.1787)
        return in_segments(call, &bcast_chain, 64 * KIB);
    return in_segments(call, &bcast_chain, call->size < 3.2118e-6 * bytes + 8.7936 ? 16 * KIB : 8 * KIB);
}

static const Algorithm *reduce_rule(Collective *call, double bytes)
{
    double kib = bytes / KIB;
    if (!call->commutative)
        return call->size < 12 && kib < 2 ? &reduce_linear : &reduce_in_order_binary;
    if (call->size < 8 && bytes < 512)
        return &reduce_linear;
    if (kib < (call->size < 8 ? 20 : 2) || call->count <= 1)
        return &reduce_binomial;
    if (call->size > 0.6016 * kib + 1.3496)
        return in_segments(call, &reduce_binomial, KIB);
    if (call->size > 0.0410 * kib + 9.7128)
        return in_segments(call, &reduce_chain, KIB);
    if (call->size > 0.0422 * kib + 1.1614)
        return in_segments(call, &reduce_binary_tree, 32 * KIB);
    return in_segments(call, &reduce_chain, call->size > 0.0033 * kib + 1.6761 ? 32 * KIB : 64 * KIB);
}

static const Algorithm *reduce_scatter_rule(const Collective *call, double bytes)
{
    if (!call->commutative || !call->input.counts)
        return &reduce_scatter_reduce_scatterv;
    if (bytes <= (is_power_of_two(call->size) ? 256 : 12) * KIB || call->size >= 0.0012 * bytes + 8)
        return &reduce_scatter_recursive_halving;
    return &reduce_scatter_ring;
}

static const Algorithm *gather_rule(const Collective *call, double bytes)
{
    if (bytes > 6000)
        return &gather_linear_sync;
    return call->size > (bytes < KIB ? 10 : 60) ? &gather_binomial : &gather_linear;
}

static const Algorithm *alltoall_rule(const Collective *call, double bytes)
{
    if (bytes < 200 && call->size > 12)
        return &alltoall_bruck;
    return bytes < 3000 && call->size > 2 ? &alltoall_linear : &alltoall_pairwise;
}

static const Algorithm *rule_for(Collective *call)
{
    double bytes = (double)(call->count * call->element_bytes);
    switch (call->operation) {
    case COLL_BARRIER:
        return is_power_of_two(call->size) ? &barrier_recursive_doubling : &barrier_bruck;
    case COLL_BCAST:
        return bcast_rule(call, bytes);
    case COLL_REDUCE:
        return reduce_rule(call, bytes);
    case COLL_ALLREDUCE:
        return allreduce_rule(call, bytes);
    case COLL_REDUCE_SCATTER:
        return reduce_scatter_rule(call, bytes);
    case COLL_GATHER:
        return gather_rule(call, bytes);
    case COLL_SCATTER:
        return call->size > 10 && bytes < 300 ? &scatter_binomial : &scatter_linear;
    case COLL_ALLGATHER:
        return bytes * call->size < 50000 ? &allgather_recursive_doubling : &allgather_neighbor_exchange;
    case COLL_ALLGATHERV:
        return bytes < 50000 && call->size > 2 ? &allgather_bruck : &allgather_neighbor_exchange;
    case COLL_ALLTOALL:
        return alltoall_rule(call, bytes);
    case COLL_ALLTOALLV:
        return &alltoall_pairwise;
    default:
        return openmpi_basic(call->operation);
    }
}

void select_openmpi_4_0(Collective *call)
{
    call->segment_bytes = UNSEGMENTED;
    call->algorithm = rule_for(call);
    openmpi_substitute(call);
}
