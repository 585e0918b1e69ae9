#include "collectives/patterns/pipeline.h"

void pipeline_carry(Pipeline *pipeline, const Collective *call, Span span)
{
    size_t wanted = MAX(pipeline->tree.segment_bytes / MAX(call->element_bytes, 1), 1);
    pipeline->span = span;
    pipeline->segment_count = MIN(wanted, divide_up(call->count, collective_lanes(call)));
    pipeline->n_segments = span.count > wanted ? (int)divide_up(span.count, wanted) : 1;
}

void pipeline_init(Pipeline *pipeline, const Collective *call, int lane)
{
    call->algorithm->tree(call, lane, &pipeline->tree);
    pipeline->lane = lane;
    pipeline_carry(pipeline, call, span_slice((Span){0, call->count}, lane, collective_lanes(call)));
}

static Span segment_at(const Pipeline *pipeline, int index)
{
    size_t start = index * pipeline->segment_count;
    return (Span){pipeline->span.offset + start, MIN(pipeline->segment_count, pipeline->span.count - start)};
}

int pipeline_down_length(const Pipeline *pipeline)
{
    return pipeline->n_segments + 1;
}

void pipeline_down_round(const Pipeline *pipeline, int index, Round *round)
{
    const Tree *tree = &pipeline->tree;
    if (tree->parent != NO_PARENT && index < pipeline->n_segments) {
        Span next = segment_at(pipeline, index);
        round_receive(round, tree->parent, in_output(next.offset), next.count);
    }
    if (index == 0)
        return;
    Span held = segment_at(pipeline, index - 1);
    for (int i = 0; i < tree->n_children; i++)
        round_send_on(round, tree->adapter, tree->children[i], in_output(held.offset), held.count);
}

/* A lane's scratch holds a segment from each child of a batch, then two sums that take turns. */
static Place scratch_slot(const Pipeline *pipeline, int slot)
{
    return in_scratch((pipeline->lane * (pipeline->tree.fan_in + 2) + slot) * pipeline->segment_count);
}

static Place sum_place(const Pipeline *pipeline, int segment)
{
    if (pipeline->tree.parent == NO_PARENT)
        return in_output(segment_at(pipeline, segment).offset);
    if (pipeline->tree.n_children == 0)
        return in_input(segment_at(pipeline, segment).offset);
    return scratch_slot(pipeline, pipeline->tree.fan_in + segment % 2);
}

static int batches_of(const Tree *tree)
{
    return MAX(1, (tree->n_children + tree->fan_in - 1) / tree->fan_in);
}

int pipeline_up_length(const Pipeline *pipeline)
{
    return pipeline->n_segments * batches_of(&pipeline->tree) + 1;
}

static void add_children(const Pipeline *pipeline, bool commutative, int segment, int first, Round *round)
{
    const Tree *tree = &pipeline->tree;
    Span span = segment_at(pipeline, segment);
    Place sum = sum_place(pipeline, segment), own = in_input(span.offset);
    int n = MIN(tree->fan_in, tree->n_children - first);
    /* Receiving the first child into the sum saves a copy, but would overwrite an input that is in place. */
    bool direct = first == 0 && commutative && sum.buffer == BUFFER_SCRATCH;
    for (int i = 0; i < n; i++)
        round_receive(round, tree->children[first + i], direct && i == 0 ? sum : scratch_slot(pipeline, i),
                      span.count);
    if (first == 0 && !direct)
        round_copy(round, own, sum, span.count);
    for (int i = 0; i < n; i++)
        round_reduce(round, direct && i == 0 ? own : scratch_slot(pipeline, i), sum, span.count);
}

void pipeline_up_round(const Pipeline *pipeline, const Collective *call, int index, Round *round)
{
    const Tree *tree = &pipeline->tree;
    int n_batches = batches_of(tree), segment = index / n_batches, batch = index % n_batches;
    if (batch == 0 && segment > 0 && tree->parent != NO_PARENT)
        round_send_on(round, tree->adapter, tree->parent, sum_place(pipeline, segment - 1),
                      segment_at(pipeline, segment - 1).count);
    if (segment < pipeline->n_segments)
        add_children(pipeline, call->commutative, segment, batch * tree->fan_in, round);
}

int tree_bcast_length(const Collective *call)
{
    Pipeline pipeline;
    pipeline_init(&pipeline, call, 0);
    return pipeline_down_length(&pipeline);
}

bool tree_bcast_round(const Collective *call, int lane, int index, Round *round)
{
    Pipeline pipeline;
    pipeline_init(&pipeline, call, lane);
    if (index >= pipeline_down_length(&pipeline))
        return false;
    pipeline_down_round(&pipeline, index, round);
    return true;
}

int tree_reduce_length(const Collective *call)
{
    Pipeline pipeline;
    pipeline_init(&pipeline, call, 0);
    return pipeline_up_length(&pipeline);
}

size_t tree_reduce_scratch(const Collective *call)
{
    Pipeline pipeline;
    pipeline_init(&pipeline, call, 0);
    int n_lanes = collective_lanes(call), n_slots = n_lanes * (pipeline.tree.fan_in + 2);
    if (n_lanes == 1 && pipeline.tree.n_children == 0)
        return 0;
    return (n_slots - (pipeline.n_segments == 1)) * pipeline.segment_count;
}

bool tree_reduce_round(const Collective *call, int lane, int index, Round *round)
{
    Pipeline pipeline;
    pipeline_init(&pipeline, call, lane);
    if (index >= pipeline_up_length(&pipeline))
        return false;
    pipeline_up_round(&pipeline, call, index, round);
    return true;
}
