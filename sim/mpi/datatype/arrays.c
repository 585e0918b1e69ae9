/* Datatypes for parts of multi-dimensional arrays, built from the fastest dimension outwards. */
#include "sim/mpi/core/call.h"
#include "sim/mpi/datatype/publish.h"

#include <glib.h>

/* Of `size` indices, blocks of `length` from `start`, one every `period`. The last may be cut short. */
typedef struct {
    ptrdiff_t size, start, length, period;
} Selection;

static Datatype *select_along(Datatype *item, const Selection *selection)
{
    ptrdiff_t rest = MAX(selection->size - selection->start, 0);
    ptrdiff_t n_blocks = rest / selection->period;
    ptrdiff_t last_length = MIN(rest % selection->period, selection->length);
    ptrdiff_t step_bytes = item->extent_bytes;
    Piece pieces[] = {
        {item, selection->start * step_bytes, selection->length, n_blocks, selection->period * step_bytes},
        {item, (selection->start + n_blocks * selection->period) * step_bytes, last_length, 1},
    };
    Datatype *type = datatype_new(pieces, G_N_ELEMENTS(pieces));
    datatype_resize(type, 0, selection->size * step_bytes);
    return type;
}

static int create_array(const Selection *selections, int n_dims, int order, const Arguments *arguments,
                        MPI_Datatype *handle)
{
    Datatype *type = datatype_of(arguments->types[0]);
    if (!type)
        return MPI_ERR_TYPE;
    if (!handle || (order != MPI_ORDER_C && order != MPI_ORDER_FORTRAN))
        return MPI_ERR_ARG;
    datatype_ref(type);
    for (int i = 0; i < n_dims; i++) {
        Datatype *inner = type;
        type = select_along(inner, &selections[order == MPI_ORDER_C ? n_dims - 1 - i : i]);
        datatype_unref(inner);
    }
    return datatype_publish(type, arguments, handle);
}

EXPORTED int MPI_Type_create_subarray(int n_dims, const int *sizes, const int *lengths, const int *starts,
                                      int order, MPI_Datatype old, MPI_Datatype *handle)
{
    if (n_dims < 1 || !sizes || !lengths || !starts)
        return CALL_RESULT(MPI_ERR_ARG);
    g_autofree Selection *selections = g_new(Selection, n_dims);
    for (int i = 0; i < n_dims; i++) {
        if (sizes[i] < 1 || lengths[i] < 0 || starts[i] < 0 || starts[i] > sizes[i] - lengths[i])
            return CALL_RESULT(MPI_ERR_ARG);
        selections[i] = (Selection){sizes[i], starts[i], lengths[i], sizes[i]};
    }
    Arguments arguments = {MPI_COMBINER_SUBARRAY,
                           {{&n_dims, 1}, {sizes, n_dims}, {lengths, n_dims}, {starts, n_dims}, {&order, 1}},
                           NULL,
                           0,
                           &old,
                           1};
    return CALL_RESULT(create_array(selections, n_dims, order, &arguments, handle));
}

/* The length of the blocks dealt to `n_parts` processes in turn; below 1 if the arguments are wrong. */
static ptrdiff_t dealt_length(int size, int distribution, int argument, int n_parts)
{
    bool is_default = argument == MPI_DISTRIBUTE_DFLT_DARG;
    switch (distribution) {
    case MPI_DISTRIBUTE_NONE:
        return size;
    case MPI_DISTRIBUTE_CYCLIC:
        return is_default ? 1 : argument;
    case MPI_DISTRIBUTE_BLOCK:
        if (is_default)
            return ((ptrdiff_t)size + n_parts - 1) / n_parts;
        return (ptrdiff_t)argument * n_parts >= size ? argument : 0;
    default:
        return 0;
    }
}

EXPORTED int MPI_Type_create_darray(int size, int rank, int n_dims, const int *sizes,
                                    const int *distributions, const int *block_sizes, const int *grid,
                                    int order, MPI_Datatype old, MPI_Datatype *handle)
{
    if (rank < 0 || rank >= size || n_dims < 1 || !sizes || !distributions || !block_sizes || !grid)
        return CALL_RESULT(MPI_ERR_ARG);
    g_autofree Selection *selections = g_new(Selection, n_dims);
    ptrdiff_t n_inner = 1; /* the process grid is always in row-major order */
    for (int i = n_dims - 1; i >= 0; i--) {
        ptrdiff_t length =
            grid[i] < 1 ? 0 : dealt_length(sizes[i], distributions[i], block_sizes[i], grid[i]);
        if (length < 1 || sizes[i] < 1 || n_inner > size)
            return CALL_RESULT(MPI_ERR_ARG);
        selections[i] = (Selection){sizes[i], rank / n_inner % grid[i] * length, length, grid[i] * length};
        n_inner *= grid[i];
    }
    if (n_inner != size)
        return CALL_RESULT(MPI_ERR_ARG);
    Arguments arguments = {MPI_COMBINER_DARRAY,
                           {{(int[]){size, rank, n_dims}, 3},
                            {sizes, n_dims},
                            {distributions, n_dims},
                            {block_sizes, n_dims},
                            {grid, n_dims},
                            {&order, 1}},
                           NULL,
                           0,
                           &old,
                           1};
    return CALL_RESULT(create_array(selections, n_dims, order, &arguments, handle));
}
