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
    int n_rounds = (call->size - 2 + batch) / batch;
    if (index > n_rounds)
        return false;
    for (int shift = index; shift < call->size; shift += n_rounds) {
        int source = wrap(call->rank - shift, call->size), target = wrap(call->rank + shift, call->size);
        Span received = partition_block(&outputs, source), sent = partition_block(&inputs, target);
        if (received.count || !call->output.counts)
            round_receive(round, source, in_output(received.offset), received.count);
        if (sent.count || !call->input.counts)
            round_send(round, target, in_input(sent.offset), sent.count);
    }
    return true;
}
