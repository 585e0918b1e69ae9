/* Random nested datatypes. Their elements never overlap, so they can receive too. */
#pragma once

#include "transcript.h"

enum { MAX_BLOCKS = 3 };

static inline MPI_Aint extent_of(MPI_Datatype type)
{
    MPI_Aint lb, extent;
    MPI_Type_get_extent(type, &lb, &extent);
    return extent;
}

static inline void release_type(MPI_Datatype type)
{
    int n_integers, n_addresses, n_types, combiner;
    MPI_Type_get_envelope(type, &n_integers, &n_addresses, &n_types, &combiner);
    if (combiner != MPI_COMBINER_NAMED)
        MPI_Type_free(&type);
}

/* Blocks with gaps between them, in items; half of the time the highest comes first. */
static inline void random_blocks(uint64_t *state, int count, int *lengths, int *offsets)
{
    int reversed = draw(state, 2), end = 0;
    for (int i = 0; i < count; i++) {
        int block = reversed ? count - 1 - i : i;
        offsets[block] = end + draw(state, 2);
        end = offsets[block] + lengths[block];
    }
}

static inline MPI_Datatype random_array(uint64_t *state, MPI_Datatype item)
{
    int sizes[2], lengths[2], starts[2], distributions[2], block_sizes[2], grid[2];
    int order = draw(state, 2) ? MPI_ORDER_C : MPI_ORDER_FORTRAN;
    for (int i = 0; i < 2; i++) {
        sizes[i] = 4 + draw(state, 2);
        lengths[i] = 1 + draw(state, sizes[i]);
        starts[i] = draw(state, sizes[i] - lengths[i] + 1);
        grid[i] = 1 + draw(state, 2);
        distributions[i] = draw(state, 2) ? MPI_DISTRIBUTE_BLOCK : MPI_DISTRIBUTE_CYCLIC;
        block_sizes[i] =
            distributions[i] == MPI_DISTRIBUTE_CYCLIC ? 1 + draw(state, 3) : MPI_DISTRIBUTE_DFLT_DARG;
    }
    MPI_Datatype type;
    int n_parts = grid[0] * grid[1];
    if (draw(state, 2))
        MPI_Type_create_subarray(2, sizes, lengths, starts, order, item, &type);
    else
        MPI_Type_create_darray(n_parts, draw(state, n_parts), 2, sizes, distributions, block_sizes, grid,
                               order, item, &type);
    return type;
}

static inline MPI_Datatype random_type(uint64_t *state, int depth, MPI_Datatype basic);

static inline MPI_Datatype random_struct(uint64_t *state, int depth, MPI_Datatype basic, int count,
                                         const int *lengths)
{
    MPI_Datatype members[MAX_BLOCKS], type;
    MPI_Aint offsets[MAX_BLOCKS], end = 0;
    for (int i = 0; i < count; i++) {
        MPI_Aint lb, extent;
        members[i] = random_type(state, depth - 1, basic);
        MPI_Type_get_extent(members[i], &lb, &extent);
        offsets[i] = (end + 7) / 8 * 8 - lb;
        end = offsets[i] + lb + lengths[i] * extent;
    }
    MPI_Type_create_struct(count, lengths, offsets, members, &type);
    for (int i = 0; i < count; i++)
        release_type(members[i]);
    /* A resized member's bounds hide the other members. */
    MPI_Aint lb, extent;
    MPI_Type_get_extent(type, &lb, &extent);
    if (lb == 0 && extent >= end)
        return type;
    MPI_Datatype whole;
    MPI_Type_create_resized(type, 0, (end + 7) / 8 * 8, &whole);
    MPI_Type_free(&type);
    return whole;
}

/* Made of `basic` alone, or of a mixture if that is MPI_DATATYPE_NULL. Its data lies within its bounds. */
static inline MPI_Datatype random_type(uint64_t *state, int depth, MPI_Datatype basic)
{
    const MPI_Datatype basics[] = {MPI_CHAR, MPI_SHORT, MPI_INT, MPI_DOUBLE, MPI_DOUBLE_INT, MPI_SHORT_INT};
    if (depth == 0)
        return basic != MPI_DATATYPE_NULL ? basic : basics[draw(state, LENGTH(basics))];
    int kind = draw(state, 11), count = 1 + draw(state, MAX_BLOCKS);
    int lengths[MAX_BLOCKS], offsets[MAX_BLOCKS];
    for (int i = 0; i < count; i++)
        lengths[i] = i > 0 && kind <= 1 ? lengths[0] : 1 + draw(state, 3);
    if (kind == 10)
        return random_struct(state, depth, basic, count, lengths);
    random_blocks(state, count, lengths, offsets);
    MPI_Datatype item = random_type(state, depth - 1, basic), type;
    MPI_Aint lb, extent, addresses[MAX_BLOCKS];
    MPI_Type_get_extent(item, &lb, &extent);
    for (int i = 0; i < count; i++)
        addresses[i] = offsets[i] * extent;
    int stride = lengths[0] + draw(state, 3);
    switch (kind) {
    case 0:
        MPI_Type_create_indexed_block(count, lengths[0], offsets, item, &type);
        break;
    case 1:
        MPI_Type_create_hindexed_block(count, lengths[0], addresses, item, &type);
        break;
    case 2:
        MPI_Type_indexed(count, lengths, offsets, item, &type);
        break;
    case 3:
        MPI_Type_create_hindexed(count, lengths, addresses, item, &type);
        break;
    case 4:
        MPI_Type_contiguous(count, item, &type);
        break;
    case 5:
        MPI_Type_vector(count, lengths[0], stride, item, &type);
        break;
    case 6:
        MPI_Type_create_hvector(count, lengths[0], stride * extent, item, &type);
        break;
    case 7:
        MPI_Type_create_resized(item, lb, extent + 8 * draw(state, 3), &type);
        break;
    default:
        if (lb == 0 && kind == 8)
            type = random_array(state, item);
        else
            MPI_Type_dup(item, &type);
    }
    release_type(item);
    return type;
}

/* The bytes of a buffer for `count` items. */
static inline size_t room_for(MPI_Datatype type, int count)
{
    MPI_Aint lb, extent;
    MPI_Type_get_extent(type, &lb, &extent);
    return (size_t)(lb + count * extent);
}
