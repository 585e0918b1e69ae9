/* The loops of the predefined operations. */
#pragma once

#include "sim/mpi/datatype/datatype.h"

typedef enum {
    OPERATOR_MAX,
    OPERATOR_MIN,
    OPERATOR_SUM,
    OPERATOR_PROD,
    OPERATOR_LAND,
    OPERATOR_LOR,
    OPERATOR_LXOR,
    OPERATOR_BAND,
    OPERATOR_BOR,
    OPERATOR_BXOR,
    OPERATOR_MAXLOC,
    OPERATOR_MINLOC,
    OPERATOR_COUNT,
} Operator;

/* inout = in OP inout, on `count` packed numbers at any alignment. */
typedef void Kernel(const void *restrict in, void *restrict inout, size_t count);

/* NULL where an operator is not defined. */
extern Kernel *const kernels[NUMBER_KINDS][OPERATOR_COUNT];
