/* The size of a message in an MPI_Status, which may not fit an int. */
#pragma once

#include <mpi.h>
#include <stddef.h>

static inline void status_set_bytes(MPI_Status *status, size_t size_bytes)
{
    status->count = (int)(unsigned)size_bytes;
    status->count_high = (int)(size_bytes >> 32);
}

static inline size_t status_bytes(const MPI_Status *status)
{
    return (size_t)(unsigned)status->count_high << 32 | (unsigned)status->count;
}
