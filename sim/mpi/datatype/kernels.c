#include "sim/mpi/datatype/kernels.h"

#include <stdint.h>

/* Compilers vectorise a loop of a fixed length at -O2. Each number is combined on its own, so the width of
 * the vectors does not change the rounding. */
enum { BATCH = 32 };

/* NOLINTBEGIN(bugprone-macro-parentheses): the parameters are types. */
#define KERNEL(name, Type, result)                                                \
    static void name(const void *restrict in, void *restrict inout, size_t count) \
    {                                                                             \
        typedef Type Loose __attribute__((aligned(1)));                           \
        const Loose *from = in;                                                   \
        Loose *to = inout;                                                        \
        for (; count >= BATCH; count -= BATCH, from += BATCH, to += BATCH)        \
            for (int i = 0; i < BATCH; i++) {                                     \
                Type a = from[i], b = to[i];                                      \
                to[i] = (result);                                                 \
            }                                                                     \
        for (size_t i = 0; i < count; i++) {                                      \
            Type a = from[i], b = to[i];                                          \
            to[i] = (result);                                                     \
        }                                                                         \
    }

/* With a NaN, the result is the left operand, as in Open MPI. */
#define ORDER(name, Type)                           \
    KERNEL(name##_max, Type, (Type)(b > a ? b : a)) \
    KERNEL(name##_min, Type, (Type)(b < a ? b : a))
#define ARITHMETIC(name, Type, Wide)              \
    KERNEL(name##_sum, Type, (Type)((Wide)b + a)) \
    KERNEL(name##_prod, Type, (Type)((Wide)b * a))
#define LOGIC(name, Type)                                  \
    KERNEL(name##_land, Type, (Type)((a != 0) & (b != 0))) \
    KERNEL(name##_lor, Type, (Type)((a != 0) | (b != 0)))  \
    KERNEL(name##_lxor, Type, (Type)((a != 0) ^ (b != 0)))
#define BITS(name, Type)                     \
    KERNEL(name##_band, Type, (Type)(a & b)) \
    KERNEL(name##_bor, Type, (Type)(a | b))  \
    KERNEL(name##_bxor, Type, (Type)(a ^ b))

/* Signed integers wrap around as unsigned ones do, and share all their loops but those of order. */
#define INTEGERS(bits, Wide)                     \
    ORDER(int##bits, int##bits##_t)              \
    ORDER(uint##bits, uint##bits##_t)            \
    ARITHMETIC(uint##bits, uint##bits##_t, Wide) \
    LOGIC(uint##bits, uint##bits##_t) BITS(uint##bits, uint##bits##_t)
#define REALS(name, Type) \
    ORDER(name, Type)     \
    ARITHMETIC(name, Type, Type) LOGIC(name, Type) ARITHMETIC(name##_complex, Type _Complex, Type _Complex)
#define LOCATED(name, Value, Index)                                                \
    struct __attribute__((packed)) name {                                          \
        Value value;                                                               \
        Index index;                                                               \
    };                                                                             \
    KERNEL(name##_maxloc, struct name,                                             \
           a.value > b.value || (a.value == b.value && a.index < b.index) ? a : b) \
    KERNEL(name##_minloc, struct name, a.value < b.value || (a.value == b.value && a.index < b.index) ? a : b)
/* NOLINTEND(bugprone-macro-parentheses) */

INTEGERS(8, unsigned)
INTEGERS(16, unsigned)
INTEGERS(32, uint32_t)
INTEGERS(64, uint64_t)
REALS(f32, float)
REALS(f64, double)
REALS(extended, long double)
LOCATED(short_int, short, int)
LOCATED(int_int, int, int)
LOCATED(long_int, long, int)
LOCATED(float_int, float, int)
LOCATED(double_int, double, int)
LOCATED(extended_int, long double, int)
LOCATED(long_long, long, long)
LOCATED(float_float, float, float)
LOCATED(double_double, double, double)

#define REAL_ROW(ordered, name) \
    ordered##_max, ordered##_min, name##_sum, name##_prod, name##_land, name##_lor, name##_lxor
#define INTEGER_ROW(ordered, name) REAL_ROW(ordered, name), name##_band, name##_bor, name##_bxor
#define COMPLEX_ROW(name) [OPERATOR_SUM] = name##_complex_sum, name##_complex_prod
#define LOCATED_ROW(name) [OPERATOR_MAXLOC] = name##_maxloc, name##_minloc

Kernel *const kernels[NUMBER_KINDS][OPERATOR_COUNT] = {
    [NUMBER_INT8] = {INTEGER_ROW(int8, uint8)},
    [NUMBER_INT16] = {INTEGER_ROW(int16, uint16)},
    [NUMBER_INT32] = {INTEGER_ROW(int32, uint32)},
    [NUMBER_INT64] = {INTEGER_ROW(int64, uint64)},
    [NUMBER_UINT8] = {INTEGER_ROW(uint8, uint8)},
    [NUMBER_UINT16] = {INTEGER_ROW(uint16, uint16)},
    [NUMBER_UINT32] = {INTEGER_ROW(uint32, uint32)},
    [NUMBER_UINT64] = {INTEGER_ROW(uint64, uint64)},
    [NUMBER_FLOAT] = {REAL_ROW(f32, f32)},
    [NUMBER_DOUBLE] = {REAL_ROW(f64, f64)},
    [NUMBER_LONG_DOUBLE] = {REAL_ROW(extended, extended)},
    [NUMBER_FLOAT_COMPLEX] = {COMPLEX_ROW(f32)},
    [NUMBER_DOUBLE_COMPLEX] = {COMPLEX_ROW(f64)},
    [NUMBER_LONG_DOUBLE_COMPLEX] = {COMPLEX_ROW(extended)},
    [NUMBER_SHORT_INT] = {LOCATED_ROW(short_int)},
    [NUMBER_2INT] = {LOCATED_ROW(int_int)},
    [NUMBER_LONG_INT] = {LOCATED_ROW(long_int)},
    [NUMBER_FLOAT_INT] = {LOCATED_ROW(float_int)},
    [NUMBER_DOUBLE_INT] = {LOCATED_ROW(double_int)},
    [NUMBER_LONG_DOUBLE_INT] = {LOCATED_ROW(extended_int)},
    [NUMBER_2LONG] = {LOCATED_ROW(long_long)},
    [NUMBER_2FLOAT] = {LOCATED_ROW(float_float)},
    [NUMBER_2DOUBLE] = {LOCATED_ROW(double_double)},
};
