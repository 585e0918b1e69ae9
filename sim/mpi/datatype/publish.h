/* Hands a new datatype to the program. */
#pragma once

#include "sim/mpi/datatype/datatype.h"

typedef struct {
    const int *values;
    int count;
} Integers;

/* A constructor's arguments, in the order of MPI_Type_get_contents. */
typedef struct {
    int combiner;
    Integers integers[6];
    const MPI_Aint *addresses;
    int n_addresses;
    const MPI_Datatype *types;
    int n_types;
} Arguments;

/* Takes the caller's reference. Returns MPI_SUCCESS. */
int datatype_publish(Datatype *type, const Arguments *arguments, MPI_Datatype *handle);

/* One more handle for the program, which it must free. */
MPI_Datatype datatype_lend(Datatype *type);
