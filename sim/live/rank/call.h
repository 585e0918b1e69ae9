/* One MPI call on its way to the real library. */
#pragma once

#include "fault-models/tampering.h"

#include <glib.h>
#include <mpi.h>

/* A count of -1: there is none on this rank, or it is in pieces that faults cannot reach. */
typedef struct {
    const void *address;
    MPI_Count count;
    MPI_Datatype type;
} Data;
#define NO_DATA ((Data){.count = -1})

/* The pointers are to the arguments that will be passed on; NULL where the call has none. */
typedef struct {
    CallKind kind;
    Data input, output;
    const void **address; /* of the sending side, as are the next two */
    int *count;
    MPI_Datatype *type;
    MPI_Op *op;
    int *root, *peer, *tag;
    MPI_Comm *comm;
    MPI_Request *request;

    GArray *tamperings;
    void *copy; /* of the input, corrupted */
    int result;
} Call;

/* Returns whether the call is to be made. */
bool call_begin(Call *call);

/* `result` is the library's, or call->result if the call was not made. */
int call_end(Call *call, int result);

/* Until this is set, as outside a live run, calls pass through. */
extern bool calls_are_watched;
