#include "job.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

int job_main(const char *name, int argc, char **argv, bool (*run)(Job *job, char **arguments))
{
    MPI_Init(&argc, &argv);
    Job job = {.name = name, .comm = MPI_COMM_WORLD};
    MPI_Comm_rank(job.comm, &job.rank);
    MPI_Comm_size(job.comm, &job.size);
    bool succeeded = run(&job, argv + 1);
    MPI_Finalize();
    return succeeded || job.only_helped ? EXIT_SUCCESS : EXIT_BAD_INPUT;
}

__attribute__((format(printf, 2, 0))) static void print_line(FILE *stream, const char *format, va_list values)
{
    vfprintf(stream, format, values);
    fputc('\n', stream);
    fflush(stream);
}

void job_print(const Job *job, const char *format, ...)
{
    if (job->rank != 0)
        return;
    va_list values;
    va_start(values, format);
    print_line(stdout, format, values);
    va_end(values);
}

bool job_refuse(const Job *job, const char *format, ...)
{
    if (job->rank != 0)
        return false;
    fprintf(stderr, "%s: ", job->name);
    va_list values;
    va_start(values, format);
    print_line(stderr, format, values);
    va_end(values);
    return false;
}

bool job_root_succeeded(const Job *job, bool succeeded)
{
    int outcome = succeeded;
    MPI_Bcast(&outcome, 1, MPI_INT, 0, job->comm);
    return outcome;
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory) {
        fprintf(stderr, "no memory for %zu items of %zu bytes; choose a smaller model\n", count, size);
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
    return memory;
}

Range range_part(int total, int n_parts, int part)
{
    int share = total / n_parts, n_longer = total % n_parts;
    return (Range){part * share + min_int(part, n_longer), share + (part < n_longer)};
}
