/* The time that a rank's reads and writes take, and each node's memory disk. Free of mpi.h. */
#pragma once

#include "sim/mpi/core/program.h"

typedef enum { DISK_SHARED, DISK_MEMORY, DISK_COUNT } Disk;

/* Settles, and returns when the bytes have been moved; never, if the rank dies first. */
void disks_transfer(Rank *rank, Disk disk, double size_bytes, bool writes);

/* Records `checkpoint_s` and `read_s`, as far as they have grown since the last call. */
void disks_record_figures(void);

bool disks_is_memory_path(const char *path);

/* The real path for one under /dev/shm, which the caller frees; NULL for any other. */
char *disks_memory_path(const Rank *rank, const char *path);

void disks_wipe_memory(int node);
