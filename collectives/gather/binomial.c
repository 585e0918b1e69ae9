/* Binomial-tree gather.
 * Needs: equal blocks.
 * Cost:  ceil(log2 p) alpha at most, and (p - 1) n beta for blocks of n. */
#include "collectives/algorithms.h"
#include "collectives/patterns/partition.h"
#include "collectives/patterns/tree.h"

/* Where this rank builds its run. Only a root of rank 0 has the blocks in their final order. */
static Place run_place(const Collective *call)
{
    if (call->rank == call->root)
        return call->root ? in_scratch(0) : in_output(0);
    return tree_run_length(call) > 1 ? in_scratch(0) : in_input(0);
}

static int length(const Collective *call)
{
    return ceil_log2(tree_run_length(call)) + 2;
}

static size_t scratch_count(const Collective *call)
{
    return run_place(call).buffer == BUFFER_SCRATCH ? tree_run_length(call) * call->count : 0;
}

static bool make_round(const Collective *call, int lane G_GNUC_UNUSED, int index, Round *round)
{
    int distance = from_root(call, call->rank), last = length(call) - 1;
    Place run = run_place(call);
    if (index == 0) {
        round_copy(round, in_input(0), run, call->count);
    } else if (index < last) {
        int bit = 1 << (index - 1);
        round_receive(round, rank_after_root(call, distance + bit), place_after(run, bit * call->count),
                      binomial_run_length(distance + bit, call->size) * call->count);
    } else if (index == last && distance) {
        round_send(round, rank_after_root(call, distance & (distance - 1)), run,
                   tree_run_length(call) * call->count);
    } else if (index == last) {
        Partition blocks = partition_of(call, call->output);
        partition_unpack(&blocks, call->root, run, BUFFER_OUTPUT, round);
    }
    return index <= last;
}

const Algorithm gather_binomial = {
    .name = "binomial",
    .help = "Runs of blocks merge up a binomial tree",
    .scratch_count = scratch_count,
    .length = length,
    .round = make_round,
};
