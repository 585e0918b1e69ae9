/* The collectives of a random MPI program: blocking or not, in place or not, on any datatype. */
#pragma once

#include "random_step.h"

#define EITHER(step, blocking, immediate, ...)                             \
    (draw(&(step)->shared, 2)                                              \
         ? ((step)->name = #blocking, blocking(__VA_ARGS__, (step)->comm)) \
         : ((step)->name = #immediate, immediate(__VA_ARGS__, (step)->comm, step_request(step))))

static MPI_Op composition, addition;

/* Each int is a map x -> a x + b modulo 2^16. Composing them is associative, and not commutative. */
static unsigned compose(unsigned first, unsigned second)
{
    unsigned factor = (first >> 16 | 1) * (second >> 16 | 1);
    return factor << 16 | (((second >> 16 | 1) * first + second) & 0xffff);
}

static void combine(void *in, void *inout, int count, MPI_Datatype type, int composes)
{
    int size_bytes;
    MPI_Pack_size(count, type, MPI_COMM_SELF, &size_bytes);
    unsigned *left = malloc(size_bytes + 1), *right = malloc(size_bytes + 1);
    MPI_Pack(in, count, type, left, size_bytes, &(int){0}, MPI_COMM_SELF);
    MPI_Pack(inout, count, type, right, size_bytes, &(int){0}, MPI_COMM_SELF);
    for (size_t i = 0; i < size_bytes / sizeof *left; i++)
        right[i] = composes ? compose(left[i], right[i]) : left[i] + right[i];
    MPI_Unpack(right, size_bytes, &(int){0}, inout, count, type, MPI_COMM_SELF);
    free(left);
    free(right);
}

static void compose_all(void *in, void *inout, int *count, MPI_Datatype *type)
{
    combine(in, inout, *count, *type, 1);
}

static void add_all(void *in, void *inout, int *count, MPI_Datatype *type)
{
    combine(in, inout, *count, *type, 0);
}

static MPI_Op allocate_reduction(Step *step, int n_blocks)
{
    const MPI_Op ops[] = {composition, addition, MPI_MAXLOC, MPI_SUM, MPI_PROD,
                          MPI_MAX,     MPI_MIN,  MPI_BXOR,   MPI_LAND};
    int choice = draw(&step->shared, 2) ? draw(&step->shared, 2) : draw(&step->shared, LENGTH(ops));
    step_allocate(step, choice == 2 ? MPI_2INT : MPI_UNSIGNED, choice < 2 ? draw(&step->shared, 3) : 0,
                  n_blocks);
    return ops[choice];
}

static void reduce_step(Step *step)
{
    MPI_Op op = allocate_reduction(step, 1);
    int root = draw(&step->shared, step->size), kind = draw(&step->shared, 4);
    const void *input =
        draw(&step->shared, 3) == 0 && (kind != 0 || step->rank == root) ? MPI_IN_PLACE : step->input;
    /* Open MPI 4.1's MPI_Ireduce overruns a buffer of its own with some derived types. */
    if (kind == 0 && step->type != MPI_UNSIGNED && step->type != MPI_2INT) {
        step->name = "MPI_Reduce";
        MPI_Reduce(input, step->output, step->count, step->type, op, root, step->comm);
    } else if (kind == 0)
        EITHER(step, MPI_Reduce, MPI_Ireduce, input, step->output, step->count, step->type, op, root);
    else if (kind == 1)
        EITHER(step, MPI_Allreduce, MPI_Iallreduce, input, step->output, step->count, step->type, op);
    else if (kind == 2)
        EITHER(step, MPI_Scan, MPI_Iscan, input, step->output, step->count, step->type, op);
    else
        EITHER(step, MPI_Exscan, MPI_Iexscan, input, step->output, step->count, step->type, op);
    if (kind == 3 && step->rank == 0)
        step->output_bytes = 0;
}

/* Blocks of uneven lengths, some empty, in reverse order of rank. */
static void draw_blocks(Step *step)
{
    for (int i = 0; i < step->size; i++) {
        step->counts[0][i] = draw(&step->shared, step->count + 1);
        step->offsets[0][i] = (step->size - 1 - i) * (step->count + 1);
    }
}

static void reduce_scatter_step(Step *step)
{
    MPI_Op op = allocate_reduction(step, step->size);
    const void *input = draw(&step->shared, 3) == 0 ? MPI_IN_PLACE : step->input;
    draw_blocks(step);
    int is_even = draw(&step->shared, 2);
    if (is_even)
        EITHER(step, MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, input, step->output, step->count,
               step->type, op);
    else
        EITHER(step, MPI_Reduce_scatter, MPI_Ireduce_scatter, input, step->output, step->counts[0],
               step->type, op);
    int received = is_even ? step->count : step->counts[0][step->rank];
    step->output_bytes = received ? room_for(step->type, received) : 0;
}

static void broadcast_step(Step *step)
{
    step_allocate(step, MPI_DATATYPE_NULL, draw(&step->shared, 3), 1);
    int root = draw(&step->shared, step->size);
    if (draw(&step->shared, 4)) {
        EITHER(step, MPI_Bcast, MPI_Ibcast, step->output, step->count, step->type, root);
    } else if (draw(&step->shared, 2)) {
        step->name = "MPI_Barrier";
        MPI_Barrier(step->comm);
    } else {
        step->name = "MPI_Ibarrier";
        MPI_Ibarrier(step->comm, step_request(step));
    }
}

static void gather_step(Step *step)
{
    step_allocate(step, MPI_DATATYPE_NULL, draw(&step->shared, 3), step->size);
    draw_blocks(step);
    int root = draw(&step->shared, step->size), kind = draw(&step->shared, 4), count = step->count;
    const void *input =
        draw(&step->shared, 3) == 0 && (kind >= 2 || step->rank == root) ? MPI_IN_PLACE : step->input;
    const int *counts = step->counts[0], *offsets = step->offsets[0];
    MPI_Datatype type = step->type;
    if (kind == 0)
        EITHER(step, MPI_Gather, MPI_Igather, input, count, type, step->output, count, type, root);
    else if (kind == 1)
        EITHER(step, MPI_Gatherv, MPI_Igatherv, input, counts[step->rank], type, step->output, counts,
               offsets, type, root);
    else if (kind == 2)
        EITHER(step, MPI_Allgather, MPI_Iallgather, input, count, type, step->output, count, type);
    else
        EITHER(step, MPI_Allgatherv, MPI_Iallgatherv, input, counts[step->rank], type, step->output, counts,
               offsets, type);
}

/* The root sends items of a derived type, and the others receive their ints. */
static void scatter_step(Step *step)
{
    step_allocate(step, MPI_INT, draw(&step->shared, 3), step->size);
    draw_blocks(step);
    int root = draw(&step->shared, step->size), item_bytes;
    void *output = draw(&step->shared, 3) == 0 && step->rank == root ? MPI_IN_PLACE : step->output;
    MPI_Type_size(step->type, &item_bytes);
    int n_ints = item_bytes / (int)sizeof(int);
    if (draw(&step->shared, 2))
        EITHER(step, MPI_Scatter, MPI_Iscatter, step->input, step->count, step->type, output,
               step->count * n_ints, MPI_INT, root);
    else
        EITHER(step, MPI_Scatterv, MPI_Iscatterv, step->input, step->counts[0], step->offsets[0], step->type,
               output, step->counts[0][step->rank] * n_ints, MPI_INT, root);
}

static void all_to_all_step(Step *step)
{
    step_allocate(step, MPI_DATATYPE_NULL, draw(&step->shared, 3), step->size);
    int kind = draw(&step->shared, 3), in_place = draw(&step->shared, 3) == 0,
        salt = draw(&step->shared, 1000);
    int unit = kind == 2 ? (int)extent_of(step->type) : 1, skew = in_place ? 7 : 11;
    for (int i = 0; i < step->size; i++) {
        step->counts[0][i] = (salt + 7 * step->rank + skew * i) % (step->count + 1);
        step->counts[1][i] = (salt + 7 * i + skew * step->rank) % (step->count + 1);
        step->offsets[0][i] = i * (step->count + 1) * unit;
        step->offsets[1][i] = (step->size - 1 - i) * (step->count + 1) * unit;
        step->types[i] = step->type;
    }
    const void *input = in_place ? MPI_IN_PLACE : step->input;
    if (kind == 0)
        EITHER(step, MPI_Alltoall, MPI_Ialltoall, input, step->count, step->type, step->output, step->count,
               step->type);
    else if (kind == 1)
        EITHER(step, MPI_Alltoallv, MPI_Ialltoallv, input, step->counts[0], step->offsets[0], step->type,
               step->output, step->counts[1], step->offsets[1], step->type);
    else
        EITHER(step, MPI_Alltoallw, MPI_Ialltoallw, input, step->counts[0], step->offsets[0], step->types,
               step->output, step->counts[1], step->offsets[1], step->types);
}
