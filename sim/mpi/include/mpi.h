/* SMPI's interface, with communicators that are Faultline's own. */
#ifndef FAULTLINE_MPI_H
#define FAULTLINE_MPI_H

#pragma GCC visibility push(default)
#include <smpi/smpi.h>
#pragma GCC visibility pop

/* Constants, as in other MPIs, so that they can initialise static variables. */
#undef MPI_COMM_SELF
#define MPI_COMM_WORLD ((MPI_Comm)1)
#define MPI_COMM_SELF ((MPI_Comm)2)

#endif
