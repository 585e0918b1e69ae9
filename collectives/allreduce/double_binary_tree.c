/* Double-binary-tree allreduce (Sanders, Speck and Traeff, 2009), laid out as NCCL lays it out.
 * Needs: a commutative operation.
 * Cost:  2(log2 nodes + ranks a node - 1) hops of a segment; a node sends at most 2n, but for one where the
 *        number of nodes is odd.
 * Omits: NCCL broadcasts the first segments while it reduces later ones. The two trees keep a node's links
 *        full in both halves, so running the halves in turn takes as long. */
#include "collectives/algorithms.h"
#include "collectives/patterns/pipeline.h"

static int lanes(const Collective *call)
{
    int most = call->layout->n_nodes > 1 ? 2 * call->layout->n_rails : 1;
    return call->channels ? MIN(call->channels, most) : most;
}

static bool make_round(const Collective *call, int lane, int index, Round *round)
{
    Pipeline pipeline;
    pipeline_init(&pipeline, call, lane);
    int n_up = pipeline_up_length(&pipeline);
    if (index < n_up)
        pipeline_up_round(&pipeline, call, index, round);
    else if (index < n_up + pipeline_down_length(&pipeline))
        pipeline_down_round(&pipeline, index - n_up, round);
    else
        return false;
    return true;
}

const Algorithm allreduce_double_binary_tree = {
    .name = "double-binary-tree",
    .alias = "tree",
    .help = "NCCL's tree: up and down two binary trees of nodes on each rail",
    .refusal = refuse_non_commutative,
    .lanes = lanes,
    .tree = tree_double_binary,
    .scratch_count = tree_reduce_scratch,
    .round = make_round,
};
