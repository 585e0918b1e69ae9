#include "collectives/patterns/halving.h"

enum { ROUNDS_BEFORE_HALVING = 3 };

static Halves choose_half(Span lower, Span upper, bool keep_upper)
{
    return keep_upper ? (Halves){upper, lower} : (Halves){lower, upper};
}

static Halves cut(Span span, bool keep_upper)
{
    size_t half = span.count / 2;
    return choose_half((Span){span.offset, half}, (Span){span.offset + half, span.count - half}, keep_upper);
}

static void swap_and_reduce(int peer, Halves halves, Place work, Place staging, Round *round)
{
    round_receive(round, peer, staging, halves.kept.count);
    round_send(round, peer, place_after(work, halves.given.offset), halves.given.count);
    round_reduce(round, staging, place_after(work, halves.kept.offset), halves.kept.count);
}

Halves vector_halves(const Hypercube *cube, size_t count, int dimension)
{
    Halves halves = {.kept = {0, count}};
    for (int i = 0; i <= dimension; i++)
        halves = cut(halves.kept, cube->corner >> i & 1);
    return halves;
}

int vector_halving_length(const Hypercube *cube)
{
    return ROUNDS_BEFORE_HALVING + cube->dimensions;
}

size_t vector_halving_scratch(const Collective *call)
{
    return divide_up(call->count, 2);
}

/* A pair shares the work of reducing its two vectors; then the rank that stays collects both halves. */
static void fold_pair(const Collective *call, const Hypercube *cube, Place work, bool collect, Round *round)
{
    Halves halves = cut((Span){0, call->count}, !cube->stays);
    if (!collect)
        swap_and_reduce(call->rank ^ 1, halves, work, in_scratch(0), round);
    else if (cube->stays)
        round_receive(round, call->rank ^ 1, place_after(work, halves.given.offset), halves.given.count);
    else
        round_send(round, call->rank ^ 1, place_after(work, halves.kept.offset), halves.kept.count);
}

void vector_halving_round(const Collective *call, const Hypercube *cube, Place work, int index, Round *round)
{
    int dimension = index - ROUNDS_BEFORE_HALVING;
    if (index == 0)
        round_copy(round, in_input(0), work, call->count);
    else if (dimension < 0 && cube->paired)
        fold_pair(call, cube, work, index == 2, round);
    else if (dimension >= 0 && cube->stays)
        swap_and_reduce(hypercube_neighbour(cube, dimension), vector_halves(cube, call->count, dimension),
                        work, in_scratch(0), round);
}

/* The corner whose blocks `corner` ends with, and the other way round. */
static int final_holder(const Hypercube *cube, HalvingOrder order, int corner)
{
    if (order == FARTHEST_FIRST)
        return corner;
    int mirrored = 0;
    for (int i = 0; i < cube->dimensions; i++)
        mirrored = mirrored << 1 | (corner >> i & 1);
    return mirrored;
}

static Span blocks_of_corners(const Partition *blocks, const Hypercube *cube, int first, int n)
{
    return partition_range(blocks, hypercube_first_rank(cube, first), hypercube_first_rank(cube, first + n));
}

static void halve_blocks(const Collective *call, const Hypercube *cube, HalvingOrder order, int step,
                         Round *round)
{
    Partition blocks = partition_of(call, call->input);
    int level = cube->dimensions - 1 - step, width = 1 << level;
    int kept = final_holder(cube, order, cube->corner) & -width;
    Halves halves = {blocks_of_corners(&blocks, cube, kept, width),
                     blocks_of_corners(&blocks, cube, kept ^ width, width)};
    int peer = hypercube_neighbour(cube, order == FARTHEST_FIRST ? level : step);
    swap_and_reduce(peer, halves, in_scratch(0), in_scratch(call->count), round);
}

static void deliver_blocks(const Collective *call, const Hypercube *cube, HalvingOrder order, Round *round)
{
    Partition blocks = partition_of(call, call->input);
    Span own = partition_block(&blocks, call->rank);
    int other = final_holder(cube, order, cube->corner), holder = hypercube_rank(cube, other);
    int end = cube->stays ? hypercube_first_rank(cube, other + 1) : 0;
    for (int rank = hypercube_first_rank(cube, other); rank < end; rank++) {
        Span block = partition_block(&blocks, rank);
        if (rank != call->rank)
            round_send(round, rank, in_scratch(block.offset), block.count);
    }
    if (holder == call->rank)
        round_copy(round, in_scratch(own.offset), in_output(0), own.count);
    else
        round_receive(round, holder, in_output(0), own.count);
}

size_t block_halving_scratch(const Collective *call)
{
    return 2 * call->count;
}

bool block_halving_round(const Collective *call, HalvingOrder order, int index, Round *round)
{
    Hypercube cube = hypercube_of(call, ODD_STAYS);
    if (index == 0 && !cube.stays) {
        round_send(round, call->rank ^ 1, in_input(0), call->count);
    } else if (index == 0 && cube.paired) {
        round_receive(round, call->rank ^ 1, in_scratch(0), call->count);
        round_reduce(round, in_input(0), in_scratch(0), call->count);
    } else if (index == 0) {
        round_copy(round, in_input(0), in_scratch(0), call->count);
    } else if (index <= cube.dimensions && cube.stays) {
        halve_blocks(call, &cube, order, index - 1, round);
    } else if (index == cube.dimensions + 1) {
        deliver_blocks(call, &cube, order, round);
    }
    return index <= cube.dimensions + 1;
}
