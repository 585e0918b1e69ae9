#include "sim/mpi/datatype/predefined.h"

#include <glib.h>
#include <stdint.h>

#define NAMED(id, text, size, extent, alignment, number_kind)                       \
    .handle = (id), .name = (text), .size_bytes = (size), .extent_bytes = (extent), \
    .alignment_bytes = (alignment), .kind = (number_kind), .committed = true

#define BASIC(id, Type, kind)                                                             \
    {                                                                                     \
        NAMED(id, #id, sizeof(Type), sizeof(Type), _Alignof(Type), kind), .n_elements = 1 \
    }
#define SIGNED(id, Type)                                           \
    {                                                              \
        NAMED(id, #id, sizeof(Type), sizeof(Type), _Alignof(Type), \
              NUMBER_INT8 + __builtin_ctz(sizeof(Type))),          \
            .n_elements = 1                                        \
    }
#define UNSIGNED(id, Type)                                         \
    {                                                              \
        NAMED(id, #id, sizeof(Type), sizeof(Type), _Alignof(Type), \
              NUMBER_UINT8 + __builtin_ctz(sizeof(Type))),         \
            .n_elements = 1                                        \
    }
/* Its sizes follow from its members, in `pairs`. */
#define PAIR(id, kind)                                 \
    {                                                  \
        NAMED(id, #id, 0, 0, 1, kind), .n_elements = 2 \
    }

static Datatype types[] = {
    SIGNED(MPI_CHAR, char),
    SIGNED(MPI_SIGNED_CHAR, signed char),
    SIGNED(MPI_SHORT, short),
    SIGNED(MPI_INT, int),
    SIGNED(MPI_LONG, long),
    SIGNED(MPI_LONG_LONG, long long),
    SIGNED(MPI_INT8_T, int8_t),
    SIGNED(MPI_INT16_T, int16_t),
    SIGNED(MPI_INT32_T, int32_t),
    SIGNED(MPI_INT64_T, int64_t),
    SIGNED(MPI_INTEGER1, int8_t),
    SIGNED(MPI_INTEGER2, int16_t),
    SIGNED(MPI_INTEGER4, int32_t),
    SIGNED(MPI_INTEGER8, int64_t),
    SIGNED(MPI_AINT, MPI_Aint),
    SIGNED(MPI_OFFSET, MPI_Offset),
    SIGNED(MPI_COUNT, MPI_Count),
    SIGNED(MPI_WCHAR, wchar_t),
    UNSIGNED(MPI_BYTE, unsigned char),
    UNSIGNED(MPI_UNSIGNED_CHAR, unsigned char),
    UNSIGNED(MPI_UNSIGNED_SHORT, unsigned short),
    UNSIGNED(MPI_UNSIGNED, unsigned),
    UNSIGNED(MPI_UNSIGNED_LONG, unsigned long),
    UNSIGNED(MPI_UNSIGNED_LONG_LONG, unsigned long long),
    UNSIGNED(MPI_UINT8_T, uint8_t),
    UNSIGNED(MPI_UINT16_T, uint16_t),
    UNSIGNED(MPI_UINT32_T, uint32_t),
    UNSIGNED(MPI_UINT64_T, uint64_t),
    UNSIGNED(MPI_C_BOOL, bool),
    UNSIGNED(MPI_CXX_BOOL, bool),
    BASIC(MPI_FLOAT, float, NUMBER_FLOAT),
    BASIC(MPI_REAL, float, NUMBER_FLOAT),
    BASIC(MPI_REAL4, float, NUMBER_FLOAT),
    BASIC(MPI_DOUBLE, double, NUMBER_DOUBLE),
    BASIC(MPI_REAL8, double, NUMBER_DOUBLE),
    BASIC(MPI_LONG_DOUBLE, long double, NUMBER_LONG_DOUBLE),
    BASIC(MPI_REAL16, long double, NUMBER_LONG_DOUBLE),
    BASIC(MPI_C_FLOAT_COMPLEX, float _Complex, NUMBER_FLOAT_COMPLEX),
    BASIC(MPI_CXX_FLOAT_COMPLEX, float _Complex, NUMBER_FLOAT_COMPLEX),
    BASIC(MPI_COMPLEX8, float _Complex, NUMBER_FLOAT_COMPLEX),
    BASIC(MPI_C_DOUBLE_COMPLEX, double _Complex, NUMBER_DOUBLE_COMPLEX),
    BASIC(MPI_CXX_DOUBLE_COMPLEX, double _Complex, NUMBER_DOUBLE_COMPLEX),
    BASIC(MPI_COMPLEX16, double _Complex, NUMBER_DOUBLE_COMPLEX),
    BASIC(MPI_C_LONG_DOUBLE_COMPLEX, long double _Complex, NUMBER_LONG_DOUBLE_COMPLEX),
    BASIC(MPI_CXX_LONG_DOUBLE_COMPLEX, long double _Complex, NUMBER_LONG_DOUBLE_COMPLEX),
    BASIC(MPI_COMPLEX32, long double _Complex, NUMBER_LONG_DOUBLE_COMPLEX),
    BASIC(MPI_INTEGER16, int64_t[2], NUMBER_NONE),
    BASIC(MPI_PACKED, char, NUMBER_NONE),
    PAIR(MPI_SHORT_INT, NUMBER_SHORT_INT),
    PAIR(MPI_2INT, NUMBER_2INT),
    PAIR(MPI_LONG_INT, NUMBER_LONG_INT),
    PAIR(MPI_FLOAT_INT, NUMBER_FLOAT_INT),
    PAIR(MPI_DOUBLE_INT, NUMBER_DOUBLE_INT),
    PAIR(MPI_LONG_DOUBLE_INT, NUMBER_LONG_DOUBLE_INT),
    PAIR(MPI_2LONG, NUMBER_2LONG),
    PAIR(MPI_2FLOAT, NUMBER_2FLOAT),
    PAIR(MPI_2DOUBLE, NUMBER_2DOUBLE),
    {NAMED(MPI_LB, "MPI_LB", 0, 0, 1, NUMBER_NONE), .explicit_lb = true},
    {NAMED(MPI_UB, "MPI_UB", 0, 0, 1, NUMBER_NONE), .explicit_ub = true},
};

static struct {
    MPI_Datatype pair, value, index;
    Piece pieces[2];
} pairs[] = {
    {MPI_SHORT_INT, MPI_SHORT, MPI_INT},   {MPI_2INT, MPI_INT, MPI_INT},
    {MPI_LONG_INT, MPI_LONG, MPI_INT},     {MPI_FLOAT_INT, MPI_FLOAT, MPI_INT},
    {MPI_DOUBLE_INT, MPI_DOUBLE, MPI_INT}, {MPI_LONG_DOUBLE_INT, MPI_LONG_DOUBLE, MPI_INT},
    {MPI_2LONG, MPI_LONG, MPI_LONG},       {MPI_2FLOAT, MPI_FLOAT, MPI_FLOAT},
    {MPI_2DOUBLE, MPI_DOUBLE, MPI_DOUBLE},
};

/* Open addressing; the index wraps because it is a byte. */
static Datatype *by_handle[UINT8_MAX + 1];

static uint8_t slot_of(MPI_Datatype handle)
{
    uint8_t slot = (uint8_t)(((uint64_t)(uintptr_t)handle * 0x9E3779B97F4A7C15U) >> 56);
    while (by_handle[slot] && by_handle[slot]->handle != handle)
        slot++;
    return slot;
}

Datatype *predefined_of(MPI_Datatype handle)
{
    return by_handle[slot_of(handle)];
}

Datatype *predefined_of_number(int number)
{
    return number > 0 && number <= (int)G_N_ELEMENTS(types) ? &types[number - 1] : NULL;
}

/* Lays the members out as a C structure. */
static void lay_out_pair(Datatype *pair, Piece pieces[2], Datatype *value, Datatype *index)
{
    size_t index_offset = MAX(value->size_bytes, index->alignment_bytes);
    pair->size_bytes = value->size_bytes + index->size_bytes;
    pair->alignment_bytes = MAX(value->alignment_bytes, index->alignment_bytes);
    pair->true_extent_bytes = (ptrdiff_t)(index_offset + index->size_bytes);
    pair->extent_bytes = (ptrdiff_t)(index_offset + MAX(index->size_bytes, pair->alignment_bytes));
    pair->dense = index_offset == value->size_bytes;
    pieces[0] = (Piece){value, 0, 1, 1, .packed_end_bytes = value->size_bytes};
    pieces[1] = (Piece){index, (ptrdiff_t)index_offset, 1, 1, .packed_end_bytes = pair->size_bytes};
    pair->pieces = pieces;
    pair->n_pieces = 2;
}

__attribute__((constructor)) static void complete_types(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        Datatype *type = &types[i];
        type->number = (int)i + 1;
        type->made_of = type;
        type->dense = true;
        type->true_extent_bytes = type->extent_bytes;
        type->recipe.combiner = MPI_COMBINER_NAMED;
        by_handle[slot_of(type->handle)] = type;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        lay_out_pair(predefined_of(pairs[i].pair), pairs[i].pieces, predefined_of(pairs[i].value),
                     predefined_of(pairs[i].index));
}
