#include "sim/mpi/datatype/reduction.h"

#include "sim/mpi/core/call.h"
#include "sim/mpi/object/handles.h"

typedef struct {
    MPI_User_function *function;
    bool commutative;
    const Rank *owner;
} UserOperation;

/* In the order of Operator, and then the two that only one-sided calls take. */
static const MPI_Op predefined[] = {MPI_MAX,    MPI_MIN,    MPI_SUM,     MPI_PROD, MPI_LAND,
                                    MPI_LOR,    MPI_LXOR,   MPI_BAND,    MPI_BOR,  MPI_BXOR,
                                    MPI_MAXLOC, MPI_MINLOC, MPI_REPLACE, MPI_NO_OP};
enum { N_PREDEFINED = G_N_ELEMENTS(predefined) };

static Handles user_operations;

static int predefined_index(MPI_Op op)
{
    int index = 0;
    while (index < N_PREDEFINED && predefined[index] != op)
        index++;
    return index;
}

static void apply_kernel(const Reduction *reduction, const void *in, void *inout, size_t count)
{
    reduction->kernel(in, inout, count * reduction->numbers_per_item);
}

static void call_user(const Reduction *reduction, const void *in, void *inout, size_t count)
{
    for (size_t done = 0; done < count; done += INT_MAX) {
        const Datatype *type = reduction->type;
        reduction->user_function(datatype_item(type, in, (ptrdiff_t)done),
                                 datatype_item(type, inout, (ptrdiff_t)done),
                                 &(int){(int)MIN(count - done, INT_MAX)}, &(MPI_Datatype){type->handle});
    }
}

/* The program's function expects items where their type puts them, aligned, and may copy whole extents. */
static void apply_user(const Reduction *reduction, const void *in, void *inout, size_t count)
{
    const Datatype *type = reduction->type;
    bool is_aligned = ((uintptr_t)in | (uintptr_t)inout) % type->alignment_bytes == 0;
    if (type->dense && type->extent_bytes == (ptrdiff_t)type->size_bytes && is_aligned) {
        call_user(reduction, (const char *)in - type->true_lb_bytes, (char *)inout - type->true_lb_bytes,
                  count);
        return;
    }
    ptrdiff_t low, high, alignment = _Alignof(max_align_t);
    datatype_span(type, count, &low, &high);
    low = MIN(low, type->lb_bytes) & -alignment;
    high = MAX(high, type->lb_bytes + (ptrdiff_t)count * type->extent_bytes);
    g_autofree char *left = g_malloc0(high - low);
    g_autofree char *right = g_malloc0(high - low);
    datatype_unpack(type, in, count * type->size_bytes, left - low);
    datatype_unpack(type, inout, count * type->size_bytes, right - low);
    call_user(reduction, left - low, right - low, count);
    datatype_pack(type, right - low, count, inout);
}

int reduction_init(Reduction *reduction, MPI_Op op, Datatype *type)
{
    const UserOperation *user = handles_get(&user_operations, (uintptr_t)op);
    if (user) {
        *reduction = (Reduction){apply_user, type, user->function, user->commutative};
        return MPI_SUCCESS;
    }
    int index = predefined_index(op);
    const Datatype *number = type->made_of;
    if (index >= OPERATOR_COUNT || !number || !kernels[number->kind][index])
        return MPI_ERR_OP;
    *reduction = (Reduction){apply_kernel,
                             type,
                             NULL,
                             true,
                             kernels[number->kind][index],
                             number == type ? 1 : type->size_bytes / number->size_bytes};
    return MPI_SUCCESS;
}

void reduction_apply_to_buffer(const Reduction *reduction, const void *in, void *buffer, size_t count)
{
    const Datatype *type = reduction->type;
    void *start;
    if (datatype_is_run(type, buffer, count, &start)) {
        reduction->apply(reduction, in, start, count);
        return;
    }
    g_autofree void *packed = g_malloc(count * type->size_bytes);
    datatype_pack(type, buffer, count, packed);
    reduction->apply(reduction, in, packed, count);
    datatype_unpack(type, packed, count * type->size_bytes, buffer);
}

EXPORTED int MPI_Reduce_local(const void *in, void *inout, int count, MPI_Datatype handle, MPI_Op op)
{
    Datatype *type = datatype_of(handle);
    if (!type || !type->committed)
        return CALL_RESULT(MPI_ERR_TYPE);
    if (count < 0)
        return CALL_RESULT(MPI_ERR_COUNT);
    Reduction reduction;
    int error = reduction_init(&reduction, op, type);
    if (error != MPI_SUCCESS || count == 0)
        return CALL_RESULT(error);
    if (!in || !inout || in == inout || in == MPI_IN_PLACE || inout == MPI_IN_PLACE)
        return CALL_RESULT(MPI_ERR_BUFFER);
    if (reduction.user_function) {
        call_user(&reduction, in, inout, count);
        return MPI_SUCCESS;
    }
    void *start;
    g_autofree void *packed = NULL;
    if (!datatype_is_run(type, in, count, &start)) {
        start = packed = g_malloc(count * type->size_bytes);
        datatype_pack(type, in, count, packed);
    }
    reduction_apply_to_buffer(&reduction, start, inout, count);
    return MPI_SUCCESS;
}

EXPORTED int MPI_Op_create(MPI_User_function *function, int commutative, MPI_Op *op)
{
    if (!function || !op)
        return CALL_RESULT(MPI_ERR_ARG);
    UserOperation *user = g_new(UserOperation, 1);
    *user = (UserOperation){function, commutative != 0, rank_running()};
    *op = (MPI_Op)handles_add(&user_operations, user);
    return MPI_SUCCESS;
}

EXPORTED int MPI_Op_free(MPI_Op *op)
{
    UserOperation *user = op ? handles_get(&user_operations, (uintptr_t)*op) : NULL;
    if (!user || user->owner != rank_running())
        return CALL_RESULT(MPI_ERR_OP);
    handles_remove(&user_operations, (uintptr_t)*op);
    g_free(user);
    *op = MPI_OP_NULL;
    return MPI_SUCCESS;
}

EXPORTED int MPI_Op_commutative(MPI_Op op, int *commutative)
{
    const UserOperation *user = handles_get(&user_operations, (uintptr_t)op);
    if (!user && predefined_index(op) == N_PREDEFINED)
        return CALL_RESULT(MPI_ERR_OP);
    if (!commutative)
        return CALL_RESULT(MPI_ERR_ARG);
    *commutative = user ? user->commutative : predefined_index(op) < OPERATOR_COUNT;
    return MPI_SUCCESS;
}

/* Predefined operations have the negative Fortran handles. */
EXPORTED MPI_Fint MPI_Op_c2f(MPI_Op op)
{
    int index = predefined_index(op);
    return index < N_PREDEFINED ? -1 - index : (MPI_Fint)(uintptr_t)op;
}

EXPORTED MPI_Op MPI_Op_f2c(MPI_Fint number)
{
    return number < 0 && number >= -N_PREDEFINED ? predefined[-1 - number] : (MPI_Op)(intptr_t)number;
}
