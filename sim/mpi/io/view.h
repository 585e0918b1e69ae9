/* The bytes of a file that a rank sees. */
#pragma once

#include "sim/mpi/core/program.h"
#include "sim/mpi/datatype/datatype.h"

typedef struct {
    MPI_Offset start_bytes;
    Datatype *element, *tile; /* both held */
    const char *representation;
} View;

void view_clear(View *view);

/* Where in the file the element at `position` starts. */
MPI_Offset view_offset_bytes(const View *view, MPI_Offset position);

/* The position of the first element that starts at or after the end of a file. */
MPI_Offset view_end(const View *view, MPI_Offset file_bytes);

/* Reads or writes from `position` on. Gives the number of bytes moved, or -1 with errno set. */
ptrdiff_t view_move(const View *view, Process *process, int fd, MPI_Offset position, void *packed,
                    size_t size_bytes, bool writes);
