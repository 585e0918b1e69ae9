/* Files of MPI-IO. Their bytes go through the process layer, as those of a rank's other files do. */
#pragma once

#include "sim/mpi/comm/local.h"
#include "sim/mpi/io/view.h"

/* What the ranks that opened a file share. A g_rc_box. */
typedef struct {
    int fd;                    /* one for all, as there may be more ranks than descriptors */
    int error;                 /* of opening it */
    MPI_Offset first_position; /* of every file pointer */
    MPI_Offset position;       /* the shared file pointer */
} SharedFile;

typedef struct {
    MPI_File handle;
    Comm *comm; /* its own, which the program does not see */
    SharedFile *shared;
    char *path;
    int mode;
    bool is_atomic;
    View view;
    MPI_Offset position; /* in elementary types of the view */
    MPI_Errhandler errhandler;
    bool is_in_split; /* between the two halves of a split collective */
    MPI_Status split_status;
} OpenFile;

/* NULL for a bad handle. */
OpenFile *file_of(MPI_File handle);

/* Crosses back, raising `error` on the file, which may be NULL. */
int file_leave(Rank *rank, const OpenFile *file, int error);

/* The error class for errno. */
int file_error(void);

/* Settles first. */
int file_size(const OpenFile *file, MPI_Offset *size_bytes);

/* A collective in which rank 0 calls `act` once all have come, and all get its result. */
int file_act_once(OpenFile *file, int (*act)(OpenFile *file, const void *argument), const void *argument);
