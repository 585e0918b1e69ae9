#include "collectives/patterns/steps.h"

void round_grow(Round *round)
{
    round->capacity = MAX(4, 2 * round->capacity);
    round->steps = g_renew(Step, round->steps, round->capacity);
}

int blocks_in_flight(size_t block_bytes)
{
    size_t blocks = (size_t)256 * 1024 / MAX(block_bytes, 1);
    return (int)CLAMP(blocks, 4, 64);
}

const char *refuse_non_commutative(const Collective *call)
{
    return call->commutative ? NULL : "it needs a commutative operation";
}

size_t scratch_for_vector(const Collective *call)
{
    return call->count;
}

int length_of_size(const Collective *call)
{
    return call->size;
}
