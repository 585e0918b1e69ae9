/* Messages that have a size and no meaning, for workloads that only keep time. Their memory is mapped and
 * never touched, so it costs nothing while the MPI library does not touch it either. */
#pragma once

#include "options.h"

typedef struct {
    double memory_limit_bytes;
    size_t piece_bytes; /* a larger transfer takes several calls */
    char *out;          /* only ever sent */
    char *in;
} Ballast;

extern const Option ballast_options[];

/* Collective. Refuses a job that would pass the memory limit because its payloads are really carried. */
bool ballast_map(const Job *job, Ballast *ballast, double largest_bytes);
void ballast_unmap(Ballast *ballast);

typedef enum {
    BALLAST_ALLREDUCE,
    BALLAST_REDUCE_SCATTER,
    BALLAST_ALLGATHER,
    BALLAST_ALLTOALL
} BallastOperation;

/* `bytes` is the size of the whole vector. Returns MPI's error code. */
int ballast_collective(const Ballast *ballast, BallastOperation operation, double bytes, MPI_Comm comm);

enum { BALLAST_MAX_PIECE_BYTES = 1 << 30 };
