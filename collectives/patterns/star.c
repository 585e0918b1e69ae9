#include "collectives/patterns/star.h"

int star_length(const Collective *call, int batch)
{
    return call->rank == call->root ? (int)divide_up(call->size, batch) : 1;
}

int star_serial_length(const Collective *call)
{
    return star_length(call, 1);
}

static bool is_skipped(const Collective *call, size_t count)
{
    return count == 0 && (call->operation == COLL_GATHERV || call->operation == COLL_SCATTERV);
}

bool star_gather_round(const Collective *call, int batch, int index, Round *round)
{
    if (index >= star_length(call, batch))
        return false;
    if (call->rank != call->root) {
        if (!is_skipped(call, call->count))
            round_send(round, call->root, in_input(0), call->count);
        return true;
    }
    Partition blocks = partition_of(call, call->output);
    for (int rank = index * batch; rank < MIN((index + 1) * batch, call->size); rank++) {
        Span block = partition_block(&blocks, rank);
        if (rank == call->root)
            round_copy(round, in_input(0), in_output(block.offset), block.count);
        else if (!is_skipped(call, block.count))
            round_receive(round, rank, in_output(block.offset), block.count);
    }
    return true;
}

bool star_scatter_round(const Collective *call, int batch, int index, Round *round)
{
    if (index >= star_length(call, batch))
        return false;
    if (call->rank != call->root) {
        if (!is_skipped(call, call->count))
            round_receive(round, call->root, in_output(0), call->count);
        return true;
    }
    Partition blocks = partition_of(call, call->input);
    for (int rank = index * batch; rank < MIN((index + 1) * batch, call->size); rank++) {
        Span block = partition_block(&blocks, rank);
        if (rank == call->root)
            round_copy(round, in_input(block.offset), in_output(0), block.count);
        else if (!is_skipped(call, block.count))
            round_send(round, rank, in_input(block.offset), block.count);
    }
    return true;
}
