#include "measure.h"

#include "../common/job.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

#define START_DELAY_S 0.002

typedef struct {
    MPI_Comm comm;
    int rank, size;
    int partner; /* in tests of pairs; the lower rank leads */
    Buffers buffers;
    int count;
    MPI_Datatype type;
    int window;
    MPI_Request *requests;
} Bench;

struct Test {
    const char *name;
    void (*run)(const Bench *bench);
    bool paired, sums, in_blocks;
    int messages; /* one after the other in each run, for each place in the window */
};

static void ping_pong(const Bench *b)
{
    if (b->rank < b->partner)
        MPI_Send(b->buffers.sent, b->count, b->type, b->partner, 0, b->comm);
    MPI_Recv(b->buffers.received, b->count, b->type, b->partner, 0, b->comm, MPI_STATUS_IGNORE);
    if (b->rank > b->partner)
        MPI_Send(b->buffers.sent, b->count, b->type, b->partner, 0, b->comm);
}

/* As in the benchmarks that it repeats, a window's receives share one buffer, which nothing reads. */
static void move_window(const Bench *b, bool sends, bool receives)
{
    int n = 0;
    for (int i = 0; receives && i < b->window; i++)
        MPI_Irecv(b->buffers.received, b->count, b->type, b->partner, 0, b->comm, &b->requests[n++]);
    for (int i = 0; sends && i < b->window; i++)
        MPI_Isend(b->buffers.sent, b->count, b->type, b->partner, 0, b->comm, &b->requests[n++]);
    MPI_Waitall(n, b->requests, MPI_STATUSES_IGNORE);
}

static void stream(const Bench *b)
{
    bool leads = b->rank < b->partner;
    move_window(b, leads, !leads);
    if (leads)
        MPI_Recv(NULL, 0, MPI_BYTE, b->partner, 1, b->comm, MPI_STATUS_IGNORE);
    else
        MPI_Send(NULL, 0, MPI_BYTE, b->partner, 1, b->comm);
}

static void exchange(const Bench *b)
{
    move_window(b, true, true);
}

static void shift(const Bench *b)
{
    MPI_Sendrecv(b->buffers.sent, b->count, b->type, (b->rank + 1) % b->size, 0, b->buffers.received,
                 b->count, b->type, (b->rank + b->size - 1) % b->size, 0, b->comm, MPI_STATUS_IGNORE);
}

static void barrier(const Bench *b)
{
    MPI_Barrier(b->comm);
}

static void bcast(const Bench *b)
{
    MPI_Bcast(b->buffers.received, b->count, b->type, 0, b->comm);
}

static void reduce(const Bench *b)
{
    MPI_Reduce(b->buffers.sent, b->buffers.received, b->count, b->type, MPI_SUM, 0, b->comm);
}

static void allreduce(const Bench *b)
{
    MPI_Allreduce(b->buffers.sent, b->buffers.received, b->count, b->type, MPI_SUM, b->comm);
}

static void reduce_scatter(const Bench *b)
{
    int *counts = allocate(b->size, sizeof *counts);
    for (int i = 0; i < b->size; i++)
        counts[i] = b->count;
    MPI_Reduce_scatter(b->buffers.sent, b->buffers.received, counts, b->type, MPI_SUM, b->comm);
    free(counts);
}

static void gather(const Bench *b)
{
    MPI_Gather(b->buffers.sent, b->count, b->type, b->buffers.received, b->count, b->type, 0, b->comm);
}

static void scatter(const Bench *b)
{
    MPI_Scatter(b->buffers.sent, b->count, b->type, b->buffers.received, b->count, b->type, 0, b->comm);
}

static void allgather(const Bench *b)
{
    MPI_Allgather(b->buffers.sent, b->count, b->type, b->buffers.received, b->count, b->type, b->comm);
}

static void alltoall(const Bench *b)
{
    MPI_Alltoall(b->buffers.sent, b->count, b->type, b->buffers.received, b->count, b->type, b->comm);
}

static const Test tests[] = {
    {"ping-pong", ping_pong, .paired = true, .messages = 2},
    {"stream", stream, .paired = true, .messages = 1},
    {"exchange", exchange, .paired = true, .messages = 1},
    {"shift", shift},
    {"barrier", barrier},
    {"bcast", bcast},
    {"reduce", reduce, .sums = true},
    {"allreduce", allreduce, .sums = true},
    {"reduce_scatter", reduce_scatter, .sums = true, .in_blocks = true},
    {"gather", gather, .in_blocks = true},
    {"scatter", scatter, .in_blocks = true},
    {"allgather", allgather, .in_blocks = true},
    {"alltoall", alltoall, .in_blocks = true},
};

const Test *test_find(const char *name)
{
    for (size_t i = 0; i < sizeof tests / sizeof *tests; i++)
        if (strcmp(tests[i].name, name) == 0)
            return &tests[i];
    return NULL;
}

const char *test_name(const Test *test)
{
    return test->name;
}

Buffers buffers_reserve(size_t bytes)
{
    bytes = (bytes / 4096 + 1) * 4096;
    char *space =
        mmap(NULL, 2 * bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (space == MAP_FAILED) {
        perror("mpi-bench: cannot reserve its buffers");
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
    return (Buffers){space, space + bytes, bytes};
}

void buffers_release(Buffers buffers)
{
    munmap(buffers.sent, 2 * buffers.bytes);
}

/* Bytes or floats, as the benchmarks send; wider elements only where an int could not count those. */
static void choose_elements(const Measurement *measurement, Bench *bench)
{
    size_t bytes = measurement->bytes / (measurement->test->in_blocks ? bench->size : 1);
    size_t element_bytes = measurement->bytes > INT_MAX ? sizeof(long double)
                           : measurement->test->sums    ? sizeof(float)
                                                        : 1;
    bench->type = element_bytes == 1               ? MPI_BYTE
                  : element_bytes == sizeof(float) ? MPI_FLOAT
                                                   : MPI_LONG_DOUBLE;
    size_t count = (bytes + element_bytes - 1) / element_bytes;
    bench->count = count < INT_MAX ? (int)count : INT_MAX;
}

static double time_runs(const Test *test, const Bench *bench, int n)
{
    double start_s = MPI_Wtime();
    for (int i = 0; i < n; i++)
        test->run(bench);
    return MPI_Wtime() - start_s;
}

static double time_pairs(const Measurement *measurement, const Bench *bench)
{
    time_runs(measurement->test, bench, measurement->warmups);
    int n_messages = measurement->test->messages * max_int(measurement->window, 1);
    return time_runs(measurement->test, bench, measurement->repeats) / measurement->repeats / n_messages;
}

static double time_separated(const Measurement *measurement, const Bench *bench)
{
    double total_s = 0;
    for (int i = -measurement->warmups; i < measurement->repeats; i++) {
        double call_s = time_runs(measurement->test, bench, 1);
        total_s += i >= 0 ? call_s : 0;
        MPI_Barrier(bench->comm);
    }
    return total_s / measurement->repeats;
}

static double time_in_a_row(const Measurement *measurement, const Bench *bench)
{
    int n_early = measurement->repeats / 2, n_late = measurement->repeats - n_early;
    double early_s = time_runs(measurement->test, bench, n_early);
    double late_s = time_runs(measurement->test, bench, n_late), slowest_s;
    MPI_Allreduce(&late_s, &slowest_s, 1, MPI_DOUBLE, MPI_MAX, bench->comm);
    return (early_s + late_s + slowest_s / n_late * (measurement->in_a_row - measurement->repeats)) /
           measurement->in_a_row;
}

/* A barrier does not undo the lead that one rank has gained in the last measurement. A shared clock does. */
static void start_together(MPI_Comm comm)
{
    int *is_global, is_known;
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_WTIME_IS_GLOBAL, &is_global, &is_known);
    if (is_known && *is_global) {
        double own_s = MPI_Wtime(), latest_s;
        MPI_Allreduce(&own_s, &latest_s, 1, MPI_DOUBLE, MPI_MAX, comm);
        nanosleep(&(struct timespec){.tv_nsec = (long)((latest_s + START_DELAY_S - MPI_Wtime()) * 1e9)},
                  NULL);
    }
    MPI_Barrier(comm);
}

double measure(const Measurement *measurement, Buffers buffers, MPI_Comm comm)
{
    Bench bench = {comm, .buffers = buffers, .window = measurement->window,
                   .requests = allocate(2 * (size_t)measurement->window + 1, sizeof(MPI_Request))};
    MPI_Comm_rank(comm, &bench.rank);
    MPI_Comm_size(comm, &bench.size);
    bench.partner = (bench.rank + bench.size / 2) % bench.size;
    choose_elements(measurement, &bench);
    start_together(comm);
    double own_s = measurement->test->paired ? time_pairs(measurement, &bench)
                   : measurement->in_a_row   ? time_in_a_row(measurement, &bench)
                                             : time_separated(measurement, &bench);
    free(bench.requests);
    /* An allreduce also keeps the next measurement from starting while a rank is still in this one. */
    double all_s;
    MPI_Allreduce(&own_s, &all_s, 1, MPI_DOUBLE, measurement->statistic == STATISTIC_MAX ? MPI_MAX : MPI_SUM,
                  comm);
    return measurement->statistic == STATISTIC_FIRST ? own_s
           : measurement->statistic == STATISTIC_MAX ? all_s
                                                     : all_s / bench.size;
}
