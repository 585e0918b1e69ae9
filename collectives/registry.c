#include "collectives/algorithms.h"
#include "collectives/select.h"

static const Algorithm *const barrier[] = {
    &barrier_binomial,           &barrier_bruck, &barrier_hierarchical, &barrier_linear,
    &barrier_recursive_doubling, NULL,
};

static const Algorithm *const bcast[] = {
    &bcast_binary_tree,       &bcast_binomial,          &bcast_chain,
    &bcast_hierarchical,      &bcast_knomial,           &bcast_linear,
    &bcast_scatter_allgather, &bcast_split_binary_tree, NULL,
};

static const Algorithm *const reduce[] = {
    &reduce_binary_tree,  &reduce_binomial,        &reduce_chain,
    &reduce_hierarchical, &reduce_in_order_binary, &reduce_knomial,
    &reduce_linear,       &reduce_rabenseifner,    NULL,
};

static const Algorithm *const allreduce[] = {
    &allreduce_double_binary_tree,
    &allreduce_hierarchical,
    &allreduce_linear,
    &allreduce_rabenseifner,
    &allreduce_recursive_doubling,
    &allreduce_reduce_bcast,
    &allreduce_ring,
    &allreduce_segmented_ring,
    &allreduce_sharp,
    &allreduce_two_dimensional,
    NULL,
};

static const Algorithm *const reduce_scatter[] = {
    &reduce_scatter_butterfly,
    &reduce_scatter_recursive_halving,
    &reduce_scatter_reduce_scatterv,
    &reduce_scatter_ring,
    NULL,
};

static const Algorithm *const scan[] = {
    &scan_linear,
    &scan_recursive_doubling,
    NULL,
};

static const Algorithm *const gather[] = {
    &gather_binomial, &gather_hierarchical, &gather_linear, &gather_linear_sync, NULL,
};

static const Algorithm *const gatherv[] = {
    &gather_linear,
    NULL,
};

static const Algorithm *const scatter[] = {
    &scatter_binomial, &scatter_hierarchical, &scatter_linear, &scatter_linear_nonblocking, NULL,
};

static const Algorithm *const scatterv[] = {
    &scatter_linear,
    NULL,
};

static const Algorithm *const allgather[] = {
    &allgather_bruck,
    &allgather_hierarchical,
    &allgather_neighbor_exchange,
    &allgather_recursive_doubling,
    &allgather_ring,
    NULL,
};

static const Algorithm *const allgatherv[] = {
    &allgather_bruck, &allgather_gather_bcast, &allgather_neighbor_exchange, &allgather_ring, NULL,
};

static const Algorithm *const alltoall[] = {
    &alltoall_bruck,
    &alltoall_linear,
    &alltoall_pairwise,
    NULL,
};

static const Algorithm *const alltoallv[] = {
    &alltoall_linear,
    &alltoall_pairwise,
    NULL,
};

static const struct {
    const char *name;
    const Algorithm *const *algorithms;
} operations[COLL_COUNT] = {
    [COLL_BARRIER] = {"barrier", barrier},
    [COLL_BCAST] = {"bcast", bcast},
    [COLL_REDUCE] = {"reduce", reduce},
    [COLL_ALLREDUCE] = {"allreduce", allreduce},
    [COLL_REDUCE_SCATTER] = {"reduce_scatter", reduce_scatter},
    [COLL_SCAN] = {"scan", scan},
    [COLL_EXSCAN] = {"exscan", scan},
    [COLL_GATHER] = {"gather", gather},
    [COLL_GATHERV] = {"gatherv", gatherv},
    [COLL_SCATTER] = {"scatter", scatter},
    [COLL_SCATTERV] = {"scatterv", scatterv},
    [COLL_ALLGATHER] = {"allgather", allgather},
    [COLL_ALLGATHERV] = {"allgatherv", allgatherv},
    [COLL_ALLTOALL] = {"alltoall", alltoall},
    [COLL_ALLTOALLV] = {"alltoallv", alltoallv},
};

const char *operation_name(Operation operation)
{
    return operations[operation].name;
}

const Algorithm *const *operation_algorithms(Operation operation)
{
    return operations[operation].algorithms;
}
