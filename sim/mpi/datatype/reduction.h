/* An operation bound to a datatype. */
#pragma once

#include "sim/mpi/datatype/datatype.h"
#include "sim/mpi/datatype/kernels.h"

typedef struct Reduction {
    /* inout = in OP inout, on `count` packed items. */
    void (*apply)(const struct Reduction *reduction, const void *in, void *inout, size_t count);
    Datatype *type;
    MPI_User_function *user_function; /* NULL for a predefined operation */
    bool commutative;
    Kernel *kernel;
    size_t numbers_per_item;
} Reduction;

/* Borrows `type`, and outlives `op`. Returns MPI_SUCCESS, or MPI_ERR_OP if `op` is not defined on `type`. */
int reduction_init(Reduction *reduction, MPI_Op op, Datatype *type);

/* inout = in OP inout, on `count` packed items in `in` and items that lie in `buffer` as their type says. */
void reduction_apply_to_buffer(const Reduction *reduction, const void *in, void *buffer, size_t count);
