/* The datatype constructors whose arguments are blocks. */
#include "sim/mpi/core/call.h"
#include "sim/mpi/datatype/publish.h"

#include <glib.h>

/* `stride` is in items, or in bytes if `arguments` holds an address. */
static int create_strided(int count, int block_items, MPI_Aint stride, const Arguments *arguments,
                          MPI_Datatype *handle)
{
    Datatype *item = datatype_of(arguments->types[0]);
    if (!item)
        return MPI_ERR_TYPE;
    if (count < 0 || block_items < 0)
        return MPI_ERR_COUNT;
    if (!handle)
        return MPI_ERR_ARG;
    Piece piece = {item, 0, block_items, count,
                   arguments->n_addresses ? stride : stride * item->extent_bytes};
    return datatype_publish(datatype_new(&piece, 1), arguments, handle);
}

EXPORTED int MPI_Type_contiguous(int count, MPI_Datatype old, MPI_Datatype *handle)
{
    Arguments arguments = {MPI_COMBINER_CONTIGUOUS, {{&count, 1}}, NULL, 0, &old, 1};
    return CALL_RESULT(create_strided(1, count, 0, &arguments, handle));
}

EXPORTED int MPI_Type_vector(int count, int length, int stride, MPI_Datatype old, MPI_Datatype *handle)
{
    Arguments arguments = {MPI_COMBINER_VECTOR, {{&count, 1}, {&length, 1}, {&stride, 1}}, NULL, 0, &old, 1};
    return CALL_RESULT(create_strided(count, length, stride, &arguments, handle));
}

EXPORTED int MPI_Type_create_hvector(int count, int length, MPI_Aint stride, MPI_Datatype old,
                                     MPI_Datatype *handle)
{
    Arguments arguments = {MPI_COMBINER_HVECTOR, {{&count, 1}, {&length, 1}}, &stride, 1, &old, 1};
    return CALL_RESULT(create_strided(count, length, stride, &arguments, handle));
}

/* The integers are the count, one length or a list of them, and the offsets in items unless these are given
 * as addresses. There is one type or a list. */
static int create_listed(const Arguments *arguments, MPI_Datatype *handle)
{
    int count = arguments->integers[0].values[0];
    const Integers *lengths = &arguments->integers[1];
    const int *item_offsets = arguments->integers[2].values;
    if (count < 0)
        return MPI_ERR_COUNT;
    if (!handle ||
        (count > 0 && (!lengths->values || !arguments->types || (!item_offsets && !arguments->addresses))))
        return MPI_ERR_ARG;
    for (int i = 0; i < arguments->n_types; i++)
        if (!datatype_of(arguments->types[i]))
            return MPI_ERR_TYPE;
    g_autofree Piece *pieces = g_new(Piece, count);
    for (int i = 0; i < count; i++) {
        Datatype *item = datatype_of(arguments->types[arguments->n_types == 1 ? 0 : i]);
        int length = lengths->values[lengths->count == 1 ? 0 : i];
        if (length < 0)
            return MPI_ERR_ARG;
        pieces[i] = (Piece){
            item, item_offsets ? item_offsets[i] * item->extent_bytes : arguments->addresses[i], length, 1};
    }
    return datatype_publish(datatype_new(pieces, count), arguments, handle);
}

EXPORTED int MPI_Type_indexed(int count, const int *lengths, const int *offsets, MPI_Datatype old,
                              MPI_Datatype *handle)
{
    Arguments arguments = {
        MPI_COMBINER_INDEXED, {{&count, 1}, {lengths, count}, {offsets, count}}, NULL, 0, &old, 1};
    return CALL_RESULT(create_listed(&arguments, handle));
}

EXPORTED int MPI_Type_create_hindexed(int count, const int *lengths, const MPI_Aint *offsets,
                                      MPI_Datatype old, MPI_Datatype *handle)
{
    Arguments arguments = {MPI_COMBINER_HINDEXED, {{&count, 1}, {lengths, count}}, offsets, count, &old, 1};
    return CALL_RESULT(create_listed(&arguments, handle));
}

EXPORTED int MPI_Type_create_indexed_block(int count, int length, const int *offsets, MPI_Datatype old,
                                           MPI_Datatype *handle)
{
    Arguments arguments = {
        MPI_COMBINER_INDEXED_BLOCK, {{&count, 1}, {&length, 1}, {offsets, count}}, NULL, 0, &old, 1};
    return CALL_RESULT(create_listed(&arguments, handle));
}

EXPORTED int MPI_Type_create_hindexed_block(int count, int length, const MPI_Aint *offsets, MPI_Datatype old,
                                            MPI_Datatype *handle)
{
    Arguments arguments = {MPI_COMBINER_HINDEXED_BLOCK, {{&count, 1}, {&length, 1}}, offsets, count, &old, 1};
    return CALL_RESULT(create_listed(&arguments, handle));
}

EXPORTED int MPI_Type_create_struct(int count, const int *lengths, const MPI_Aint *offsets,
                                    const MPI_Datatype *types, MPI_Datatype *handle)
{
    Arguments arguments = {
        MPI_COMBINER_STRUCT, {{&count, 1}, {lengths, count}}, offsets, count, types, count};
    return CALL_RESULT(create_listed(&arguments, handle));
}

EXPORTED int MPI_Type_create_resized(MPI_Datatype old, MPI_Aint lb, MPI_Aint extent, MPI_Datatype *handle)
{
    Arguments arguments = {MPI_COMBINER_RESIZED, {{0}}, (MPI_Aint[]){lb, extent}, 2, &old, 1};
    int error = create_strided(1, 1, 0, &arguments, handle);
    if (error == MPI_SUCCESS)
        datatype_resize(datatype_of(*handle), lb, extent);
    return CALL_RESULT(error);
}

/* MPI-1's names. */

EXPORTED int MPI_Type_hvector(int count, int length, MPI_Aint stride, MPI_Datatype old, MPI_Datatype *handle)
{
    return MPI_Type_create_hvector(count, length, stride, old, handle);
}

EXPORTED int MPI_Type_hindexed(int count, const int *lengths, const MPI_Aint *offsets, MPI_Datatype old,
                               MPI_Datatype *handle)
{
    return MPI_Type_create_hindexed(count, lengths, offsets, old, handle);
}

EXPORTED int MPI_Type_struct(int count, const int *lengths, const MPI_Aint *offsets,
                             const MPI_Datatype *types, MPI_Datatype *handle)
{
    return MPI_Type_create_struct(count, lengths, offsets, types, handle);
}
