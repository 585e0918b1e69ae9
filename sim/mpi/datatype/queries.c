/* What a program can ask about a datatype's shape. */
#include "sim/mpi/core/call.h"
#include "sim/mpi/datatype/publish.h"

#include <glib.h>

static int check(const Datatype *type, bool has_outputs)
{
    if (!type)
        return MPI_ERR_TYPE;
    return has_outputs ? MPI_SUCCESS : MPI_ERR_ARG;
}

EXPORTED int MPI_Type_size_x(MPI_Datatype handle, MPI_Count *size)
{
    const Datatype *type = datatype_of(handle);
    if (type && size)
        *size = (MPI_Count)type->size_bytes;
    return CALL_RESULT(check(type, size));
}

EXPORTED int MPI_Type_size(MPI_Datatype handle, int *size)
{
    const Datatype *type = datatype_of(handle);
    if (type && size)
        *size = type->size_bytes > INT_MAX ? MPI_UNDEFINED : (int)type->size_bytes;
    return CALL_RESULT(check(type, size));
}

EXPORTED int MPI_Type_get_extent(MPI_Datatype handle, MPI_Aint *lb, MPI_Aint *extent)
{
    const Datatype *type = datatype_of(handle);
    if (!type || !lb || !extent)
        return CALL_RESULT(check(type, false));
    *lb = type->lb_bytes;
    *extent = type->extent_bytes;
    return MPI_SUCCESS;
}

EXPORTED int MPI_Type_get_true_extent(MPI_Datatype handle, MPI_Aint *lb, MPI_Aint *extent)
{
    const Datatype *type = datatype_of(handle);
    if (!type || !lb || !extent)
        return CALL_RESULT(check(type, false));
    *lb = type->true_lb_bytes;
    *extent = type->true_extent_bytes;
    return MPI_SUCCESS;
}

static int widen(int (*query)(MPI_Datatype, MPI_Aint *, MPI_Aint *), MPI_Datatype handle, MPI_Count *lb,
                 MPI_Count *extent)
{
    MPI_Aint bounds[2];
    int error = query(handle, lb ? &bounds[0] : NULL, extent ? &bounds[1] : NULL);
    if (error == MPI_SUCCESS) {
        *lb = bounds[0];
        *extent = bounds[1];
    }
    return error;
}

EXPORTED int MPI_Type_get_extent_x(MPI_Datatype handle, MPI_Count *lb, MPI_Count *extent)
{
    return widen(MPI_Type_get_extent, handle, lb, extent);
}

EXPORTED int MPI_Type_get_true_extent_x(MPI_Datatype handle, MPI_Count *lb, MPI_Count *extent)
{
    return widen(MPI_Type_get_true_extent, handle, lb, extent);
}

EXPORTED int MPI_Type_extent(MPI_Datatype handle, MPI_Aint *extent)
{
    return MPI_Type_get_extent(handle, &(MPI_Aint){0}, extent);
}

EXPORTED int MPI_Type_lb(MPI_Datatype handle, MPI_Aint *lb)
{
    return MPI_Type_get_extent(handle, lb, &(MPI_Aint){0});
}

EXPORTED int MPI_Type_ub(MPI_Datatype handle, MPI_Aint *ub)
{
    const Datatype *type = datatype_of(handle);
    if (type && ub)
        *ub = type->lb_bytes + type->extent_bytes;
    return CALL_RESULT(check(type, ub));
}

EXPORTED int MPI_Type_get_envelope(MPI_Datatype handle, int *n_integers, int *n_addresses, int *n_types,
                                   int *combiner)
{
    const Datatype *type = datatype_of(handle);
    if (!type || !n_integers || !n_addresses || !n_types || !combiner)
        return CALL_RESULT(check(type, false));
    *n_integers = type->recipe.n_integers;
    *n_addresses = type->recipe.n_addresses;
    *n_types = type->recipe.n_types;
    *combiner = type->recipe.combiner;
    return MPI_SUCCESS;
}

EXPORTED int MPI_Type_get_contents(MPI_Datatype handle, int max_integers, int max_addresses, int max_types,
                                   int *integers, MPI_Aint *addresses, MPI_Datatype *types)
{
    const Datatype *type = datatype_of(handle);
    if (!type || type->name)
        return CALL_RESULT(MPI_ERR_TYPE);
    const Recipe *recipe = &type->recipe;
    if (max_integers < recipe->n_integers || max_addresses < recipe->n_addresses ||
        max_types < recipe->n_types)
        return CALL_RESULT(MPI_ERR_ARG);
    for (int i = 0; i < recipe->n_integers; i++)
        integers[i] = recipe->integers[i];
    for (int i = 0; i < recipe->n_addresses; i++)
        addresses[i] = recipe->addresses[i];
    for (int i = 0; i < recipe->n_types; i++)
        types[i] = datatype_lend(recipe->types[i]);
    return MPI_SUCCESS;
}

EXPORTED int MPI_Type_match_size(int type_class, int size, MPI_Datatype *handle)
{
    static const struct {
        int type_class;
        MPI_Datatype handle;
    } sized[] = {
        {MPI_TYPECLASS_INTEGER, MPI_INTEGER1},  {MPI_TYPECLASS_INTEGER, MPI_INTEGER2},
        {MPI_TYPECLASS_INTEGER, MPI_INTEGER4},  {MPI_TYPECLASS_INTEGER, MPI_INTEGER8},
        {MPI_TYPECLASS_REAL, MPI_REAL4},        {MPI_TYPECLASS_REAL, MPI_REAL8},
        {MPI_TYPECLASS_REAL, MPI_REAL16},       {MPI_TYPECLASS_COMPLEX, MPI_COMPLEX8},
        {MPI_TYPECLASS_COMPLEX, MPI_COMPLEX16}, {MPI_TYPECLASS_COMPLEX, MPI_COMPLEX32},
    };
    for (size_t i = 0; handle && i < G_N_ELEMENTS(sized); i++)
        if (sized[i].type_class == type_class && datatype_of(sized[i].handle)->size_bytes == (size_t)size) {
            *handle = sized[i].handle;
            return MPI_SUCCESS;
        }
    return CALL_RESULT(MPI_ERR_ARG);
}

EXPORTED int MPI_Get_address(const void *location, MPI_Aint *address)
{
    if (!address)
        return CALL_RESULT(MPI_ERR_ARG);
    *address = location == MPI_BOTTOM ? 0 : (MPI_Aint)location;
    return MPI_SUCCESS;
}

EXPORTED int MPI_Address(const void *location, MPI_Aint *address)
{
    return MPI_Get_address(location, address);
}

EXPORTED MPI_Aint MPI_Aint_add(MPI_Aint base, MPI_Aint offset)
{
    return base + offset;
}

EXPORTED MPI_Aint MPI_Aint_diff(MPI_Aint to, MPI_Aint from)
{
    return to - from;
}
