/* The predefined datatypes, under SMPI's handles. */
#pragma once

#include "sim/mpi/datatype/datatype.h"

/* They have the numbers below this one. */
enum { FIRST_DERIVED_NUMBER = 128 };

/* NULL if there is none. */
Datatype *predefined_of(MPI_Datatype handle);
Datatype *predefined_of_number(int number);
