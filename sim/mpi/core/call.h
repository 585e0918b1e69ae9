/* The frame of every MPI function that Faultline defines. */
#pragma once

#include "sim/mpi/core/program.h"

#include <mpi.h>

/* Crosses into the simulator for the MPI function `name`. */
Rank *call_enter(const char *name, const void *call_site);
#define CALL_ENTER() call_enter(__func__, CALL_SITE)

/* Crosses back and returns `error`, after raising it on `comm` unless it is MPI_SUCCESS. */
int call_leave(Rank *rank, MPI_Comm comm, int error);

/* The same for an error handler of a window or a file, which is called with the address of `handle`. */
int call_leave_through(Rank *rank, MPI_Errhandler errhandler, void *handle, int error);

/* For a local function that does not cross: raises `error` on MPI_COMM_WORLD unless it is MPI_SUCCESS. */
int call_result(const char *name, int error);
#define CALL_RESULT(error) call_result(__func__, (error))

/* A handle for an error handler of any kind. */
MPI_Errhandler errhandler_new(MPI_Comm_errhandler_function *function);
