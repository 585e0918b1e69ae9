/* For calls that only look at or change a rank's own objects. They stay on the program's side, so they may
 * run its callbacks, and may be made from its threads and reduction operations. */
#pragma once

#include "sim/mpi/core/call.h"
#include "sim/mpi/core/communicator.h"
#include "sim/mpi/object/notes.h"

Rank *local_rank(void);

/* NULL for a bad handle, and outside MPI_Init and MPI_Finalize. */
Comm *local_comm(MPI_Comm handle);

/* Returns `error`, after raising it on `comm` unless it is MPI_SUCCESS. */
int local_result(const char *name, MPI_Comm comm, int error);
#define LOCAL_RESULT(comm, error) local_result(__func__, (comm), (error))

/* The error of a query on `comm`. */
static inline int local_check(const Comm *comm, bool has_arguments)
{
    if (!comm)
        return MPI_ERR_COMM;
    return has_arguments ? MPI_SUCCESS : MPI_ERR_ARG;
}

/* What an MPI library keeps in its global variables. */
typedef struct {
    void *send_buffer;
    int send_buffer_bytes;
    int last_error_code;
    GPtrArray *error_codes;
    MPI_Errhandler file_errhandler;
} Library;

Library *local_library(void);

typedef struct CommExtras {
    Notes notes;
    struct CommTopology *topology;
} CommExtras;

CommExtras *comm_extras(Comm *comm);

/* No hint is acted on, so every object reports none. */
int hints_in_use(MPI_Info *info);
