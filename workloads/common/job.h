/* What every workload does as an MPI job: start, refuse bad input with one message, print from rank 0. */
#pragma once

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

enum { EXIT_BAD_INPUT = 2 };

typedef struct {
    const char *name;
    MPI_Comm comm;
    int rank;
    int size;
    bool only_helped; /* --help was answered, which is no failure */
} Job;

/* Calls `run` between MPI_Init and MPI_Finalize and returns the exit status. `run` returns false, on every
 * rank, for bad input. */
int job_main(const char *name, int argc, char **argv, bool (*run)(Job *job, char **arguments));

/* Rank 0 prints a line on standard output. */
PRINTF_LIKE(2) void job_print(const Job *job, const char *format, ...);

/* Rank 0 says what is wrong on standard error. Returns false. */
PRINTF_LIKE(2) bool job_refuse(const Job *job, const char *format, ...);

/* Collective: gives every rank the outcome of what rank 0 did alone. */
bool job_root_succeeded(const Job *job, bool succeeded);

/* The job of this rank alone, for what rank 0 does without the others. */
static inline Job job_alone(const Job *job)
{
    return (Job){.name = job->name, .comm = MPI_COMM_SELF, .size = 1};
}

/* Zeroed memory for free(). Aborts the job when there is none, as the other ranks cannot be told. */
void *allocate(size_t count, size_t size);

typedef struct {
    int first;
    int count;
} Range;

/* Part `part` of `total` items cut into `n_parts` runs whose lengths differ by at most one. */
Range range_part(int total, int n_parts, int part);

static inline int min_int(int a, int b)
{
    return a < b ? a : b;
}

static inline int max_int(int a, int b)
{
    return a > b ? a : b;
}

/* Whether something done every `period` steps (0: never) is due at `step`. */
static inline bool is_due(int step, int period)
{
    return period > 0 && step % period == 0;
}
