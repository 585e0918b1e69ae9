/* Every algorithm. Each is defined in OPERATION/NAME.c and listed in registry.c. */
#pragma once

#include "collectives/schedule.h"

extern const Algorithm barrier_binomial, barrier_bruck, barrier_hierarchical, barrier_linear,
    barrier_recursive_doubling;
extern const Algorithm bcast_binary_tree, bcast_binomial, bcast_chain, bcast_hierarchical, bcast_knomial,
    bcast_linear, bcast_scatter_allgather, bcast_split_binary_tree;
extern const Algorithm reduce_binary_tree, reduce_binomial, reduce_chain, reduce_hierarchical,
    reduce_in_order_binary, reduce_knomial, reduce_linear, reduce_rabenseifner;
extern const Algorithm allreduce_double_binary_tree, allreduce_hierarchical, allreduce_linear,
    allreduce_rabenseifner, allreduce_recursive_doubling, allreduce_reduce_bcast, allreduce_ring,
    allreduce_segmented_ring, allreduce_sharp, allreduce_two_dimensional;
extern const Algorithm reduce_scatter_butterfly, reduce_scatter_recursive_halving,
    reduce_scatter_reduce_scatterv, reduce_scatter_ring;
extern const Algorithm scan_linear, scan_recursive_doubling;
extern const Algorithm gather_binomial, gather_hierarchical, gather_linear, gather_linear_sync;
extern const Algorithm scatter_binomial, scatter_hierarchical, scatter_linear, scatter_linear_nonblocking;
extern const Algorithm allgather_bruck, allgather_gather_bcast, allgather_hierarchical,
    allgather_neighbor_exchange, allgather_recursive_doubling, allgather_ring;
extern const Algorithm alltoall_bruck, alltoall_linear, alltoall_pairwise;
