/* The fixed decision rules of the `tuned` component of Open MPI 4.1 and 5.0 (coll_tuned_decision_fixed.c).
 * Variants that exchange the same messages share one algorithm here. */
#include "collectives/algorithms.h"
#include "collectives/patterns/tree.h"
#include "collectives/selectors/selectors.h"

#define ANY SIZE_MAX

enum { MAX_RULES = 10 };

/* The first band that holds the number of ranks applies, and in it the first rule that holds the size. */
typedef struct {
    size_t ranks_below;
    struct {
        size_t bytes_below;
        const Algorithm *algorithm;
    } rules[MAX_RULES];
} Band;

/* clang-format off */
static const Band allreduce[] = {
    {4, {{8, &allreduce_ring}, {4 * KIB, &allreduce_recursive_doubling}, {8 * KIB, &allreduce_ring},
         {16 * KIB, &allreduce_recursive_doubling}, {64 * KIB, &allreduce_ring},
         {256 * KIB, &allreduce_segmented_ring}, {ANY, &allreduce_rabenseifner}}},
    {8, {{16, &allreduce_ring}, {8 * KIB, &allreduce_recursive_doubling}, {ANY, &allreduce_rabenseifner}}},
    {16, {{8 * KIB, &allreduce_recursive_doubling}, {ANY, &allreduce_rabenseifner}}},
    {32, {{64, &allreduce_segmented_ring}, {4 * KIB, &allreduce_recursive_doubling},
          {ANY, &allreduce_rabenseifner}}},
    {64, {{128, &allreduce_segmented_ring}, {ANY, &allreduce_rabenseifner}}},
    {128, {{256 * KIB, &allreduce_recursive_doubling}, {ANY, &allreduce_rabenseifner}}},
    {256, {{128 * KIB, &allreduce_reduce_bcast}, {256 * KIB, &allreduce_recursive_doubling},
           {ANY, &allreduce_rabenseifner}}},
    {512, {{4 * KIB, &allreduce_reduce_bcast}, {ANY, &allreduce_rabenseifner}}},
    {2048, {{2 * KIB, &allreduce_reduce_bcast}, {16 * KIB, &allreduce_recursive_doubling},
            {ANY, &allreduce_rabenseifner}}},
    {4096, {{2 * KIB, &allreduce_reduce_bcast}, {4 * KIB, &allreduce_segmented_ring},
            {16 * KIB, &allreduce_recursive_doubling}, {ANY, &allreduce_rabenseifner}}},
    {ANY, {{2 * KIB, &allreduce_reduce_bcast}, {16 * KIB, &allreduce_segmented_ring},
           {32 * KIB, &allreduce_recursive_doubling}, {ANY, &allreduce_rabenseifner}}},
};

static const Band allreduce_in_order[] = {
    {4, {{128 * KIB, &allreduce_recursive_doubling}, {ANY, &allreduce_linear}}},
    {8, {{ANY, &allreduce_recursive_doubling}}},
    {16, {{1 * MIB, &allreduce_recursive_doubling}, {ANY, &allreduce_reduce_bcast}}},
    {128, {{ANY, &allreduce_recursive_doubling}}},
    {256, {{128 * KIB, &allreduce_reduce_bcast}, {512 * KIB, &allreduce_recursive_doubling},
           {ANY, &allreduce_reduce_bcast}}},
    {512, {{4 * KIB, &allreduce_reduce_bcast}, {512 * KIB, &allreduce_recursive_doubling},
           {ANY, &allreduce_reduce_bcast}}},
    {ANY, {{2 * KIB, &allreduce_reduce_bcast}, {ANY, &allreduce_recursive_doubling}}},
};

static const Band alltoall[] = {
    {3, {{32 * KIB, &alltoall_pairwise}, {256 * KIB, &alltoall_linear}, {ANY, &alltoall_pairwise}}},
    {8, {{512 * KIB, &alltoall_linear}, {1 * MIB, &alltoall_pairwise}, {ANY, &alltoall_linear}}},
    {16, {{ANY, &alltoall_linear}}},
    {32, {{4, &alltoall_linear}, {512, &alltoall_bruck}, {ANY, &alltoall_linear}}},
    {64, {{512, &alltoall_bruck}, {ANY, &alltoall_linear}}},
    {256, {{1 * KIB, &alltoall_bruck}, {256 * KIB, &alltoall_linear}, {ANY, &alltoall_pairwise}}},
    {512, {{1 * KIB, &alltoall_bruck}, {32 * KIB, &alltoall_linear}, {ANY, &alltoall_pairwise}}},
    {1024, {{512, &alltoall_bruck}, {256 * KIB, &alltoall_linear}, {ANY, &alltoall_pairwise}}},
    {2048, {{512, &alltoall_bruck}, {ANY, &alltoall_linear}}},
    {4096, {{1 * KIB, &alltoall_bruck}, {ANY, &alltoall_linear}}},
    {ANY, {{2 * KIB, &alltoall_bruck}, {ANY, &alltoall_linear}}},
};

static const Band alltoallv[] = {
    {4, {{ANY, &alltoall_pairwise}}},
    {64, {{ANY, &alltoall_linear}}},
    {128, {{ANY, &alltoall_pairwise}}},
    {256, {{ANY, &alltoall_linear}}},
    {1024, {{ANY, &alltoall_pairwise}}},
    {ANY, {{ANY, &alltoall_linear}}},
};

static const Band barrier[] = {
    {4, {{ANY, &barrier_recursive_doubling}}},
    {8, {{ANY, &barrier_linear}}},
    {64, {{ANY, &barrier_recursive_doubling}}},
    {256, {{ANY, &barrier_bruck}}},
    {512, {{ANY, &barrier_binomial}}},
    {1024, {{ANY, &barrier_bruck}}},
    {4096, {{ANY, &barrier_binomial}}},
    {ANY, {{ANY, &barrier_bruck}}},
};

static const Band bcast[] = {
    {4, {{32, &bcast_chain}, {256, &bcast_binary_tree}, {512, &bcast_chain}, {1 * KIB, &bcast_knomial},
         {32 * KIB, &bcast_linear}, {128 * KIB, &bcast_binary_tree}, {256 * KIB, &bcast_chain},
         {512 * KIB, &bcast_linear}, {1 * MIB, &bcast_binomial}, {ANY, &bcast_binary_tree}}},
    {8, {{64, &bcast_binary_tree}, {128, &bcast_binomial}, {2 * KIB, &bcast_binary_tree},
         {8 * KIB, &bcast_binomial}, {1 * MIB, &bcast_linear}, {ANY, &bcast_chain}}},
    {16, {{8, &bcast_knomial}, {64, &bcast_binary_tree}, {4 * KIB, &bcast_knomial},
          {16 * KIB, &bcast_binary_tree}, {32 * KIB, &bcast_binomial}, {ANY, &bcast_linear}}},
    {32, {{4 * KIB, &bcast_knomial}, {1 * MIB, &bcast_binomial}, {ANY, &bcast_scatter_allgather}}},
    {64, {{2 * KIB, &bcast_binomial}, {ANY, &bcast_knomial}}},
    {128, {{ANY, &bcast_knomial}}},
    {256, {{2, &bcast_binomial}, {16 * KIB, &bcast_binary_tree}, {32 * KIB, &bcast_linear},
           {64 * KIB, &bcast_binary_tree}, {ANY, &bcast_knomial}}},
    {1024, {{16 * KIB, &bcast_knomial}, {32 * KIB, &bcast_split_binary_tree}, {ANY, &bcast_knomial}}},
    {2048, {{512 * KIB, &bcast_knomial}, {ANY, &bcast_scatter_allgather}}},
    {4096, {{256 * KIB, &bcast_knomial}, {ANY, &bcast_scatter_allgather}}},
    {ANY, {{8 * KIB, &bcast_knomial}, {16 * KIB, &bcast_binary_tree}, {256 * KIB, &bcast_knomial},
           {ANY, &bcast_scatter_allgather}}},
};

static const Band reduce[] = {
    {4, {{8, &reduce_rabenseifner}, {16, &reduce_binary_tree}, {32, &reduce_chain},
         {256 * KIB, &reduce_linear}, {ANY, &reduce_chain}}},
    {8, {{4 * KIB, &reduce_binary_tree}, {64 * KIB, &reduce_chain}, {256 * KIB, &reduce_binomial},
         {512 * KIB, &reduce_linear}, {1 * MIB, &reduce_binomial}, {ANY, &reduce_linear}}},
    {16, {{8 * KIB, &reduce_binary_tree}, {ANY, &reduce_binomial}}},
    {32, {{4 * KIB, &reduce_binary_tree}, {ANY, &reduce_binomial}}},
    {256, {{ANY, &reduce_binomial}}},
    {512, {{8 * KIB, &reduce_binomial}, {16 * KIB, &reduce_in_order_binary}, {ANY, &reduce_binomial}}},
    {2048, {{ANY, &reduce_binomial}}},
    {4096, {{512, &reduce_binomial}, {1 * KIB, &reduce_in_order_binary}, {8 * KIB, &reduce_binomial},
            {16 * KIB, &reduce_in_order_binary}, {ANY, &reduce_binomial}}},
    {ANY, {{16, &reduce_binomial}, {32, &reduce_in_order_binary}, {1 * KIB, &reduce_binomial},
           {2 * KIB, &reduce_in_order_binary}, {8 * KIB, &reduce_binomial},
           {16 * KIB, &reduce_in_order_binary}, {ANY, &reduce_binomial}}},
};

static const Band reduce_in_order[] = {
    {4, {{8, &reduce_in_order_binary}, {ANY, &reduce_linear}}},
    {8, {{ANY, &reduce_linear}}},
    {16, {{1 * KIB, &reduce_in_order_binary}, {8 * KIB, &reduce_linear},
          {16 * KIB, &reduce_in_order_binary}, {256 * KIB, &reduce_linear}, {ANY, &reduce_in_order_binary}}},
    {128, {{ANY, &reduce_in_order_binary}}},
    {256, {{512, &reduce_in_order_binary}, {1 * KIB, &reduce_linear}, {ANY, &reduce_in_order_binary}}},
    {ANY, {{ANY, &reduce_in_order_binary}}},
};

static const Band reduce_scatter[] = {
    {4, {{64 * KIB, &reduce_scatter_ring}, {128 * KIB, &reduce_scatter_butterfly},
         {ANY, &reduce_scatter_ring}}},
    {8, {{8, &reduce_scatter_reduce_scatterv}, {256 * KIB, &reduce_scatter_recursive_halving},
         {ANY, &reduce_scatter_ring}}},
    {32, {{256 * KIB, &reduce_scatter_recursive_halving}, {ANY, &reduce_scatter_ring}}},
    {64, {{64, &reduce_scatter_reduce_scatterv}, {2 * KIB, &reduce_scatter_recursive_halving},
          {512 * KIB, &reduce_scatter_butterfly}, {ANY, &reduce_scatter_ring}}},
    {128, {{256, &reduce_scatter_reduce_scatterv}, {512, &reduce_scatter_recursive_halving},
           {2 * KIB, &reduce_scatter_butterfly}, {4 * KIB, &reduce_scatter_recursive_halving},
           {ANY, &reduce_scatter_butterfly}}},
    {256, {{256, &reduce_scatter_reduce_scatterv}, {512, &reduce_scatter_recursive_halving},
           {ANY, &reduce_scatter_butterfly}}},
    {512, {{256, &reduce_scatter_reduce_scatterv}, {1 * KIB, &reduce_scatter_recursive_halving},
           {ANY, &reduce_scatter_butterfly}}},
    {1024, {{512, &reduce_scatter_reduce_scatterv}, {2 * KIB, &reduce_scatter_recursive_halving},
            {8 * KIB, &reduce_scatter_butterfly}, {16 * KIB, &reduce_scatter_recursive_halving},
            {ANY, &reduce_scatter_butterfly}}},
    {2048, {{512, &reduce_scatter_reduce_scatterv}, {4 * KIB, &reduce_scatter_recursive_halving},
            {16 * KIB, &reduce_scatter_butterfly}, {32 * KIB, &reduce_scatter_recursive_halving},
            {ANY, &reduce_scatter_butterfly}}},
    {4096, {{512, &reduce_scatter_reduce_scatterv}, {4 * KIB, &reduce_scatter_recursive_halving},
            {ANY, &reduce_scatter_butterfly}}},
    {ANY, {{1 * KIB, &reduce_scatter_reduce_scatterv}, {8 * KIB, &reduce_scatter_recursive_halving},
           {ANY, &reduce_scatter_butterfly}}},
};

static const Band reduce_scatter_block[] = {
    {4, {{8, &reduce_scatter_butterfly}, {16, &reduce_scatter_recursive_halving},
         {128, &reduce_scatter_butterfly}, {256, &reduce_scatter_recursive_halving},
         {4 * KIB, &reduce_scatter_butterfly}, {8 * KIB, &reduce_scatter_recursive_halving},
         {128 * KIB, &reduce_scatter_butterfly}, {ANY, &reduce_scatter_reduce_scatterv}}},
    {8, {{8, &reduce_scatter_recursive_halving}, {256, &reduce_scatter_butterfly},
         {8 * KIB, &reduce_scatter_recursive_halving}, {16 * KIB, &reduce_scatter_butterfly},
         {1 * MIB, &reduce_scatter_recursive_halving}, {ANY, &reduce_scatter_reduce_scatterv}}},
    {16, {{4, &reduce_scatter_reduce_scatterv}, {32, &reduce_scatter_recursive_halving},
          {128, &reduce_scatter_butterfly}, {512 * KIB, &reduce_scatter_recursive_halving},
          {4 * MIB, &reduce_scatter_reduce_scatterv}, {ANY, &reduce_scatter_butterfly}}},
    {32, {{32, &reduce_scatter_reduce_scatterv}, {512 * KIB, &reduce_scatter_recursive_halving},
          {2 * MIB, &reduce_scatter_reduce_scatterv}, {4 * MIB, &reduce_scatter_recursive_halving},
          {ANY, &reduce_scatter_butterfly}}},
    {ANY, {{4, &reduce_scatter_recursive_halving}, {16, &reduce_scatter_reduce_scatterv},
           {64 * KIB, &reduce_scatter_butterfly}, {256 * KIB, &reduce_scatter_reduce_scatterv},
           {ANY, &reduce_scatter_butterfly}}},
};

static const Band allgather[] = {
    {32, {{ANY, &allgather_recursive_doubling}}},
    {64, {{1 * KIB, &allgather_recursive_doubling}, {64 * KIB, &allgather_neighbor_exchange},
          {ANY, &allgather_ring}}},
    {128, {{512, &allgather_recursive_doubling}, {64 * KIB, &allgather_neighbor_exchange},
           {ANY, &allgather_ring}}},
    {256, {{512, &allgather_recursive_doubling}, {128 * KIB, &allgather_neighbor_exchange},
           {512 * KIB, &allgather_ring}, {1 * MIB, &allgather_neighbor_exchange}, {ANY, &allgather_ring}}},
    {512, {{32, &allgather_recursive_doubling}, {128, &allgather_bruck},
           {1 * KIB, &allgather_recursive_doubling}, {128 * KIB, &allgather_neighbor_exchange},
           {512 * KIB, &allgather_ring}, {1 * MIB, &allgather_neighbor_exchange}, {ANY, &allgather_ring}}},
    {1024, {{64, &allgather_recursive_doubling}, {256, &allgather_bruck},
            {2 * KIB, &allgather_recursive_doubling}, {ANY, &allgather_neighbor_exchange}}},
    {2048, {{4, &allgather_recursive_doubling}, {8, &allgather_bruck}, {16, &allgather_recursive_doubling},
            {32, &allgather_bruck}, {256, &allgather_recursive_doubling}, {512, &allgather_bruck},
            {4 * KIB, &allgather_recursive_doubling}, {ANY, &allgather_neighbor_exchange}}},
    {4096, {{32, &allgather_bruck}, {128, &allgather_recursive_doubling}, {512, &allgather_bruck},
            {4 * KIB, &allgather_recursive_doubling}, {ANY, &allgather_neighbor_exchange}}},
    {ANY, {{2, &allgather_recursive_doubling}, {8, &allgather_bruck}, {16, &allgather_recursive_doubling},
           {512, &allgather_bruck}, {4 * KIB, &allgather_recursive_doubling},
           {ANY, &allgather_neighbor_exchange}}},
};

static const Band allgatherv[] = {
    {3, {{ANY, &allgather_ring}}},
    {8, {{256, &allgather_gather_bcast}, {4 * KIB, &allgather_neighbor_exchange},
         {8 * KIB, &allgather_ring}, {16 * KIB, &allgather_neighbor_exchange},
         {256 * KIB, &allgather_bruck}, {ANY, &allgather_neighbor_exchange}}},
    {16, {{1 * KIB, &allgather_gather_bcast}, {ANY, &allgather_bruck}}},
    {32, {{128, &allgather_gather_bcast}, {256 * KIB, &allgather_bruck}, {ANY, &allgather_ring}}},
    {64, {{256, &allgather_gather_bcast}, {8 * KIB, &allgather_bruck}, {ANY, &allgather_ring}}},
    {128, {{256, &allgather_gather_bcast}, {4 * KIB, &allgather_bruck}, {ANY, &allgather_ring}}},
    {256, {{1 * KIB, &allgather_bruck}, {64 * KIB, &allgather_neighbor_exchange}, {ANY, &allgather_ring}}},
    {512, {{1 * KIB, &allgather_bruck}, {ANY, &allgather_ring}}},
    {1024, {{512, &allgather_bruck}, {1 * KIB, &allgather_gather_bcast}, {4 * KIB, &allgather_bruck},
            {1 * MIB, &allgather_neighbor_exchange}, {ANY, &allgather_ring}}},
    {ANY, {{4 * KIB, &allgather_bruck}, {ANY, &allgather_neighbor_exchange}}},
};

static const Band gather[] = {
    {4, {{2, &gather_linear_sync}, {4, &gather_linear}, {32 * KIB, &gather_binomial},
         {64 * KIB, &gather_linear}, {128 * KIB, &gather_binomial}, {ANY, &gather_linear_sync}}},
    {8, {{1 * KIB, &gather_binomial}, {8 * KIB, &gather_linear}, {32 * KIB, &gather_binomial},
         {256 * KIB, &gather_linear}, {ANY, &gather_linear_sync}}},
    {256, {{ANY, &gather_binomial}}},
    {512, {{2 * KIB, &gather_binomial}, {8 * KIB, &gather_linear}, {ANY, &gather_binomial}}},
    {ANY, {{ANY, &gather_binomial}}},
};

static const Band scatter[] = {
    {4, {{2, &scatter_linear_nonblocking}, {128 * KIB, &scatter_linear},
         {256 * KIB, &scatter_linear_nonblocking}, {ANY, &scatter_linear}}},
    {8, {{2 * KIB, &scatter_binomial}, {4 * KIB, &scatter_linear}, {8 * KIB, &scatter_binomial},
         {32 * KIB, &scatter_linear}, {1 * MIB, &scatter_linear_nonblocking}, {ANY, &scatter_linear}}},
    {16, {{16 * KIB, &scatter_binomial}, {1 * MIB, &scatter_linear_nonblocking}, {ANY, &scatter_linear}}},
    {32, {{16 * KIB, &scatter_binomial}, {32 * KIB, &scatter_linear}, {ANY, &scatter_linear_nonblocking}}},
    {64, {{512, &scatter_binomial}, {8 * KIB, &scatter_linear_nonblocking}, {16 * KIB, &scatter_binomial},
          {ANY, &scatter_linear_nonblocking}}},
    {ANY, {{512, &scatter_binomial}, {ANY, &scatter_linear_nonblocking}}},
};

/* clang-format on */

static const Algorithm *look_up(const Band *band, const Collective *call, size_t count)
{
    while ((size_t)call->size >= band->ranks_below)
        band++;
    int rule = 0;
    while (count * call->element_bytes >= band->rules[rule].bytes_below)
        rule++;
    return band->rules[rule].algorithm;
}

static const Algorithm *rule_for(const Collective *call)
{
    switch (call->operation) {
    case COLL_BARRIER:
        return look_up(barrier, call, 0);
    case COLL_BCAST:
        return look_up(bcast, call, call->count);
    case COLL_REDUCE:
        return look_up(call->commutative ? reduce : reduce_in_order, call, call->count);
    case COLL_ALLREDUCE:
        return look_up(call->commutative ? allreduce : allreduce_in_order, call, call->count);
    case COLL_REDUCE_SCATTER:
        if (!call->commutative)
            return &reduce_scatter_reduce_scatterv;
        if (call->input.counts)
            return look_up(reduce_scatter, call, call->count);
        return look_up(reduce_scatter_block, call, call->count / call->size);
    case COLL_GATHER:
        return look_up(gather, call, call->count);
    case COLL_SCATTER:
        return look_up(scatter, call, call->count);
    case COLL_ALLGATHER:
        return look_up(allgather, call, call->count);
    case COLL_ALLGATHERV:
        return look_up(allgatherv, call, call->count / call->size);
    case COLL_ALLTOALL:
        return look_up(alltoall, call, call->count);
    case COLL_ALLTOALLV:
        return look_up(alltoallv, call, 0);
    default:
        return openmpi_basic(call->operation);
    }
}

void select_openmpi_4_1(Collective *call)
{
    call->algorithm = rule_for(call);
    call->segment_bytes = call->algorithm == &allreduce_segmented_ring ? MIB : UNSEGMENTED;
    openmpi_substitute(call);
}
