/* The FILEs that ranks open. The C library's own would read and write without passing through files.h. */
#pragma once

#include "sim/mpi/process/state.h"

#include <stdio.h>

/* A stream that uses this folder's read, write and close on `fd`; or `reader`, if given, in place of read. */
FILE *stream_over(int fd, const char *mode, cookie_read_function_t *reader);

/* From the rank's own side. */
int streams_flush(Process *process);
