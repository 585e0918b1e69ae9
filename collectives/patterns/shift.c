#include "collectives/patterns/shift.h"

bool shift_round(const Collective *call, int batch, int index, Round *round)
{
    Partition inputs = partition_of(call, call->input), outputs = partition_of(call, call->output);
    if (index == 0) {
        Span own = partition_block(&inputs, call->rank);
        round_copy(round, in_input(own.offset), in_output(partition_block(&outputs, call->rank).offset),
                   own.count);
        return true;
    }
    int first = 1 + (index - 1) * batch;
    for (int shift = first; shift < MIN(first + batch, call->size); shift++) {
        int source = wrap(call->rank - shift, call->size), target = wrap(call->rank + shift, call->size);
        Span received = partition_block(&outputs, source), sent = partition_block(&inputs, target);
        if (received.count || !call->output.counts)
            round_receive(round, source, in_output(received.offset), received.count);
        if (sent.count || !call->input.counts)
            round_send(round, target, in_input(sent.offset), sent.count);
    }
    return first < call->size;
}
