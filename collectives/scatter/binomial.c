/* Binomial-tree scatter, the largest run first.
 * Needs: equal blocks.
 * Cost:  ceil(log2 p) alpha at most, and (p - 1) n beta for blocks of n. */
#include "collectives/algorithms.h"
#include "collectives/patterns/partition.h"
#include "collectives/patterns/tree.h"

/* Where this rank holds its run. Only a root of rank 0 starts with the blocks in the tree's order. */
static Place run_place(const Collective *call)
{
    if (call->rank == call->root)
        return call->root ? in_scratch(0) : in_input(0);
    return tree_run_length(call) > 1 ? in_scratch(0) : in_output(0);
}

static int length(const Collective *call)
{
    return ceil_log2(tree_run_length(call)) + 1;
}

static size_t scratch_count(const Collective *call)
{
    return run_place(call).buffer == BUFFER_SCRATCH ? tree_run_length(call) * call->count : 0;
}

static bool make_round(const Collective *call, int lane G_GNUC_UNUSED, int index, Round *round)
{
    if (index >= length(call))
        return false;
    int distance = from_root(call, call->rank);
    Place run = run_place(call);
    if (index) {
        int bit = 1 << (length(call) - 1 - index);
        round_send(round, rank_after_root(call, distance + bit), place_after(run, bit * call->count),
                   binomial_run_length(distance + bit, call->size) * call->count);
    } else if (distance) {
        round_receive(round, rank_after_root(call, distance & (distance - 1)), run,
                      tree_run_length(call) * call->count);
        round_copy(round, run, in_output(0), call->count);
    } else {
        Partition blocks = partition_of(call, call->input);
        partition_pack(&blocks, call->root, BUFFER_INPUT, run, round);
        round_copy(round, in_input(call->root * call->count), in_output(0), call->count);
    }
    return true;
}

const Algorithm scatter_binomial = {
    .name = "binomial",
    .help = "Runs of blocks split down a binomial tree",
    .scratch_count = scratch_count,
    .length = length,
    .round = make_round,
};
