/* How a buffer divides among ranks, lanes and segments. */
#pragma once

#include "collectives/patterns/steps.h"

typedef struct {
    ptrdiff_t offset;
    size_t count;
} Span;

/* One block for each rank: those listed, or else `base` elements each and one more in the first `extra`. */
typedef struct {
    Blocks listed;
    size_t base, extra;
    int size;
} Partition;

/* The blocks of the input or the output, whichever is `listed`. Where a call that could list them does not,
 * `count` is shared out evenly. */
static inline Partition partition_of(const Collective *call, Blocks listed)
{
    Operation operation = call->operation;
    if (listed.counts || operation == COLL_GATHER || operation == COLL_SCATTER ||
        operation == COLL_ALLGATHER || operation == COLL_ALLTOALL)
        return (Partition){listed, call->count, 0, call->size};
    return (Partition){listed, call->count / call->size, call->count % call->size, call->size};
}

static inline Span partition_block(const Partition *partition, int index)
{
    if (partition->listed.counts)
        return (Span){partition->listed.offsets[index], partition->listed.counts[index]};
    size_t i = index;
    return (Span){i * partition->base + MIN(i, partition->extra), partition->base + (i < partition->extra)};
}

/* Blocks `first` to `end` - 1, which must lie end to end. */
static inline Span partition_range(const Partition *partition, int first, int end)
{
    Span last = partition_block(partition, end - 1);
    ptrdiff_t start = partition_block(partition, first).offset;
    return (Span){start, last.offset + last.count - start};
}

/* One of `n_slices` nearly equal parts. */
static inline Span span_slice(Span span, int index, int n_slices)
{
    if (n_slices == 1)
        return span;
    Partition even = {.base = span.count / n_slices, .extra = span.count % n_slices};
    Span slice = partition_block(&even, index);
    return (Span){span.offset + slice.offset, slice.count};
}

/* Elements in `n` blocks from `first` on, wrapping round after the last. */
size_t partition_sum(const Partition *partition, int first, int n);

/* Copy all blocks, from `first` on and wrapping round, between their places in `buffer` and one run. */
void partition_pack(const Partition *partition, int first, Buffer buffer, Place packed, Round *round);
void partition_unpack(const Partition *partition, int first, Place packed, Buffer buffer, Round *round);
