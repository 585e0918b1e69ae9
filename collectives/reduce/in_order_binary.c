/* In-order binary-tree reduction to the last rank, which hands the result to the root.
 * Needs: nothing.
 * Cost:  floor(log2 p)(alpha + 2n beta) at most, and alpha + n beta unless the last rank is the root. */
#include "collectives/algorithms.h"
#include "collectives/patterns/pipeline.h"

static void make_tree(const Collective *call, int lane, Tree *tree)
{
    tree_in_order(call, lane, tree);
    if (tree->parent == NO_PARENT && call->rank != call->root)
        tree->parent = call->root;
}

static int length(const Collective *call)
{
    return tree_reduce_length(call) + 1;
}

static bool make_round(const Collective *call, int lane, int index, Round *round)
{
    if (tree_reduce_round(call, lane, index, round))
        return true;
    if (index >= length(call))
        return false;
    if (call->rank == call->root && call->root != call->size - 1)
        round_receive(round, call->size - 1, in_output(0), call->count);
    return true;
}

const Algorithm reduce_in_order_binary = {
    .name = "in-order-binary",
    .help = "A binary tree that keeps rank order",
    .tree = make_tree,
    .scratch_count = tree_reduce_scratch,
    .length = length,
    .round = make_round,
};
