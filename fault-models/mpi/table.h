/* Faults that strike a rank's MPI calls. */
#pragma once

#include "fault-models/fault.h"

/* NULL-terminated. */
extern const FaultModel *const mpi_faults[];
