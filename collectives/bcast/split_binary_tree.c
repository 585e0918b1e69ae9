/* Split-binary-tree broadcast (Pjesivac-Grbovic et al., 2007).
 * Needs: nothing.
 * Cost:  a binary-tree broadcast of n/2, and alpha + n/2 beta. */
#include "collectives/algorithms.h"
#include "collectives/patterns/pipeline.h"

static Span half_for(const Collective *call, int distance)
{
    return span_slice((Span){0, call->count}, distance % 2 == 0, 2);
}

/* The first half is the longer one, so it sets the number of rounds. */
static int length(const Collective *call)
{
    Pipeline pipeline;
    pipeline_init(&pipeline, call, 0);
    pipeline_carry(&pipeline, call, half_for(call, 1));
    return pipeline_down_length(&pipeline) + 1;
}

static void pass_half(Pipeline *pipeline, const Collective *call, int distance, int index, Round *round)
{
    pipeline_carry(pipeline, call, half_for(call, distance));
    if (index < pipeline_down_length(pipeline))
        pipeline_down_round(pipeline, index, round);
}

static void descend(const Collective *call, int index, Round *round)
{
    Pipeline pipeline;
    pipeline_init(&pipeline, call, 0);
    if (call->rank != call->root) {
        pass_half(&pipeline, call, from_root(call, call->rank), index, round);
        return;
    }
    pipeline.tree.n_children = 1;
    for (int side = 1; side <= MIN(2, call->size - 1); side++) {
        pipeline.tree.children[0] = rank_after_root(call, side);
        pass_half(&pipeline, call, side, index, round);
    }
}

/* With an even number of ranks, the last has no partner, and the root stands in. */
static void swap_halves(const Collective *call, Round *round)
{
    int distance = from_root(call, call->rank);
    if (distance == 0 && call->size % 2)
        return;
    int partner = rank_after_root(call, wrap(distance % 2 ? distance + 1 : distance - 1, call->size));
    Span held = half_for(call, distance), missing = half_for(call, distance + 1);
    if (distance)
        round_receive(round, partner, in_output(missing.offset), missing.count);
    if (partner != call->root)
        round_send(round, partner, in_output(held.offset), held.count);
}

static bool make_round(const Collective *call, int lane G_GNUC_UNUSED, int index, Round *round)
{
    int last = length(call) - 1;
    if (index < last)
        descend(call, index, round);
    else if (index == last)
        swap_halves(call, round);
    return index <= last;
}

const Algorithm bcast_split_binary_tree = {
    .name = "split-binary-tree",
    .help = "Half goes down each side of a binary tree; then pairs swap halves",
    .tree = tree_binary,
    .length = length,
    .round = make_round,
};
