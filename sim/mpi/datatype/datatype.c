/* The life of a datatype, and the bounds that follow from its pieces. */
#include "sim/mpi/datatype/datatype.h"

#include "sim/mpi/datatype/predefined.h"
#include "sim/mpi/object/handles.h"

static Handles derived;

Datatype *datatype_of(MPI_Datatype handle)
{
    Datatype *type = handles_get(&derived, (uintptr_t)handle - FIRST_DERIVED_NUMBER);
    return type ? type : predefined_of(handle);
}

Datatype *datatype_of_number(int number)
{
    return number < FIRST_DERIVED_NUMBER ? predefined_of_number(number)
                                         : datatype_of((MPI_Datatype)(uintptr_t)number);
}

/* The least or greatest of some addresses. Explicit ones, once there are any, displace the others. */
typedef struct {
    ptrdiff_t bytes;
    bool found, is_explicit;
} Bound;

static void bound_add(Bound *bound, bool is_upper, ptrdiff_t bytes, bool is_explicit)
{
    bool further = is_upper ? bytes > bound->bytes : bytes < bound->bytes;
    if (!bound->found || (is_explicit == bound->is_explicit ? further : is_explicit))
        *bound = (Bound){bytes, true, is_explicit};
}

static void find_bounds(Datatype *type, const Piece *pieces, size_t n_pieces)
{
    Bound lb = {0}, ub = {0}, true_lb = {0}, true_ub = {0};
    for (const Piece *piece = pieces; piece < pieces + n_pieces; piece++) {
        const Datatype *item = piece->type;
        if (piece->n_blocks == 0 || piece->block_items == 0)
            continue;
        ptrdiff_t across = (ptrdiff_t)(piece->n_blocks - 1) * piece->stride_bytes;
        ptrdiff_t within = (ptrdiff_t)(piece->block_items - 1) * item->extent_bytes;
        ptrdiff_t first = piece->offset_bytes + MIN(across, 0) + MIN(within, 0);
        ptrdiff_t last = piece->offset_bytes + MAX(across, 0) + MAX(within, 0);
        if (item->size_bytes > 0 || item->explicit_lb || item->explicit_ub) {
            bound_add(&lb, false, first + item->lb_bytes, item->explicit_lb);
            bound_add(&ub, true, last + item->lb_bytes + item->extent_bytes, item->explicit_ub);
        }
        if (item->size_bytes > 0) {
            bound_add(&true_lb, false, first + item->true_lb_bytes, false);
            bound_add(&true_ub, true, last + item->true_lb_bytes + item->true_extent_bytes, false);
        }
    }
    type->lb_bytes = lb.bytes;
    type->extent_bytes = ub.bytes - lb.bytes;
    type->explicit_lb = lb.is_explicit;
    type->explicit_ub = ub.is_explicit;
    type->true_lb_bytes = true_lb.bytes;
    type->true_extent_bytes = true_ub.bytes - true_lb.bytes;
    ptrdiff_t alignment = (ptrdiff_t)type->alignment_bytes;
    if (!ub.is_explicit && type->extent_bytes > 0)
        type->extent_bytes = (type->extent_bytes + alignment - 1) / alignment * alignment;
}

static void append_piece(Datatype *type, const Piece *piece, ptrdiff_t *run_end_bytes)
{
    Datatype *item = piece->type;
    size_t block_bytes = piece->block_items * item->size_bytes;
    size_t size_bytes = piece->n_blocks * block_bytes;
    if (size_bytes == 0)
        return;
    bool is_first = type->n_pieces == 0;
    ptrdiff_t start_bytes = piece->offset_bytes + item->true_lb_bytes;
    type->dense = type->dense && datatype_is_run(item, NULL, piece->block_items, &(void *){NULL}) &&
                  (piece->n_blocks == 1 || piece->stride_bytes == (ptrdiff_t)block_bytes) &&
                  (is_first || start_bytes == *run_end_bytes);
    *run_end_bytes = start_bytes + (ptrdiff_t)size_bytes;
    type->made_of = is_first || type->made_of == item->made_of ? item->made_of : NULL;
    type->size_bytes += size_bytes;
    type->n_elements += piece->n_blocks * piece->block_items * item->n_elements;
    type->alignment_bytes = MAX(type->alignment_bytes, item->alignment_bytes);
    Piece *kept = &type->pieces[type->n_pieces++];
    *kept = *piece;
    kept->packed_end_bytes = type->size_bytes;
    datatype_ref(item);
}

Datatype *datatype_new(const Piece *pieces, size_t n_pieces)
{
    Datatype *type = g_new(Datatype, 1);
    *type = (Datatype){.dense = true, .alignment_bytes = 1, .n_refs = 1, .pieces = g_new(Piece, n_pieces)};
    type->number = (int)handles_add(&derived, type) + FIRST_DERIVED_NUMBER;
    type->handle = (MPI_Datatype)(uintptr_t)type->number;
    ptrdiff_t run_end_bytes = 0;
    for (size_t i = 0; i < n_pieces; i++)
        append_piece(type, &pieces[i], &run_end_bytes);
    find_bounds(type, pieces, n_pieces);
    return type;
}

void datatype_resize(Datatype *type, ptrdiff_t lb_bytes, ptrdiff_t extent_bytes)
{
    type->lb_bytes = lb_bytes;
    type->extent_bytes = extent_bytes;
    type->explicit_lb = type->explicit_ub = true;
}

Datatype *datatype_ref(Datatype *type)
{
    if (!type->name)
        type->n_refs++;
    return type;
}

void datatype_unref(Datatype *type)
{
    if (type->name || --type->n_refs > 0)
        return;
    for (size_t i = 0; i < type->n_pieces; i++)
        datatype_unref(type->pieces[i].type);
    for (int i = 0; i < type->recipe.n_types; i++)
        datatype_unref(type->recipe.types[i]);
    handles_remove(&derived, (uintptr_t)(type->number - FIRST_DERIVED_NUMBER));
    g_free(type->recipe.integers);
    g_free(type->recipe.addresses);
    g_free(type->recipe.types);
    g_free(type->pieces);
    g_free(type);
}

void *datatype_item(const Datatype *type, const void *buffer, ptrdiff_t index)
{
    return (void *)((buffer == MPI_BOTTOM ? 0 : (uintptr_t)buffer) + (uintptr_t)(index * type->extent_bytes));
}

bool datatype_is_run(const Datatype *type, const void *buffer, size_t count, void **start)
{
    *start = (void *)((uintptr_t)datatype_item(type, buffer, 0) + (uintptr_t)type->true_lb_bytes);
    if (count == 0 || type->size_bytes == 0)
        return true;
    return type->dense && (count == 1 || type->extent_bytes == (ptrdiff_t)type->size_bytes);
}

void datatype_span(const Datatype *type, size_t count, ptrdiff_t *low_bytes, ptrdiff_t *high_bytes)
{
    *low_bytes = *high_bytes = 0;
    if (count == 0 || type->size_bytes == 0)
        return;
    ptrdiff_t across = (ptrdiff_t)(count - 1) * type->extent_bytes;
    *low_bytes = type->true_lb_bytes + MIN(across, 0);
    *high_bytes = type->true_lb_bytes + type->true_extent_bytes + MAX(across, 0);
}
