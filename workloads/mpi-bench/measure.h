/* The timing loops of OSU, the Intel MPI Benchmarks and nccl-tests. */
#pragma once

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>

typedef enum { STATISTIC_MEAN, STATISTIC_MAX, STATISTIC_FIRST } Statistic;

typedef struct Test Test;

typedef struct {
    const Test *test;
    size_t bytes; /* of one message, or of a collective's whole vector with every rank's block */
    int window;   /* messages in flight in a stream or an exchange */
    Statistic statistic;
    int warmups, repeats;
    /* 0 puts a barrier between collectives. Otherwise they follow one another, and the time is the mean of so
     * many: those past `repeats` are taken to keep the pace of the slowest rank in the last half. */
    int in_a_row;
} Measurement;

typedef struct {
    char *sent, *received;
    size_t bytes;
} Buffers;

enum { MOST_WINDOW = 9999 };

/* NULL if there is none of this name. */
const Test *test_find(const char *name);
const char *test_name(const Test *test);

/* Address space that takes no memory until it is touched. Aborts the job when there is none. */
Buffers buffers_reserve(size_t bytes);
void buffers_release(Buffers buffers);

/* Collective. Seconds for one call, or for one message of one pair; right on rank 0 alone. */
double measure(const Measurement *measurement, Buffers buffers, MPI_Comm comm);
