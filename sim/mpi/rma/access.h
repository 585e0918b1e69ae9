/* Reads, writes and atomic updates of another member's memory. */
#pragma once

#include "sim/mpi/rma/window.h"

typedef enum {
    ACCESS_PUT,
    ACCESS_GET,
    ACCESS_UPDATE,
    ACCESS_FETCH_AND_UPDATE,
    ACCESS_COMPARE_AND_SWAP
} RemoteAccessKind;

typedef struct {
    const void *buffer;
    int count;
    MPI_Datatype type;
} Items;

typedef struct {
    RemoteAccessKind kind;
    int target;
    MPI_Aint displacement;
    int count;
    MPI_Datatype type;
    Items origin, result; /* those that the kind has */
    MPI_Op op;
    const void *compared;
} AccessArguments;

/* Checks the arguments and starts the access. `request` may be NULL. */
int access_start(Window *window, const AccessArguments *arguments, MPI_Request *request);
