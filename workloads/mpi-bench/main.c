/* Measures what `faultline calibrate` needs, and prints it as CSV. Run it on two nodes with the job's usual
 * ranks on each; on more nodes, it gives times for `faultline validate` too. */
#include "../common/options.h"
#include "measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    double max_bytes;
    int repeats;
    const char *points;
} Settings;

typedef struct {
    int node, slot;
    int n_nodes, n_slots; /* the slots that every node has */
} Seat;

enum { STREAM_WINDOW = 64, FULL_REPEATS_BYTES = 8192, LEAST_REPEATS = 4 };

static const Option options[] = {
    {"max-bytes", OPTION_BYTES, offsetof(Settings, max_bytes), "16MiB", "The largest message", 4, 1 << 30},
    {"repeats", OPTION_INT, offsetof(Settings, repeats), "200", "Timed calls at each size; fewer above 8 KiB",
     1},
    {"points", OPTION_TEXT, offsetof(Settings, points), NULL,
     "Time only these, as faultline validate does: TEST,BYTES,WINDOW,STATISTIC,WARMUPS,REPEATS,IN_A_ROW/..."},
    {0},
};

static Seat find_seat(const Job *job)
{
    Seat seat;
    MPI_Comm node;
    int on_node, first_of_node;
    MPI_Comm_split_type(job->comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &seat.slot);
    MPI_Comm_size(node, &on_node);
    first_of_node = seat.slot == 0;
    MPI_Scan(&first_of_node, &seat.node, 1, MPI_INT, MPI_SUM, job->comm);
    seat.node--;
    MPI_Bcast(&seat.node, 1, MPI_INT, 0, node);
    MPI_Allreduce(&first_of_node, &seat.n_nodes, 1, MPI_INT, MPI_SUM, job->comm);
    MPI_Allreduce(&on_node, &seat.n_slots, 1, MPI_INT, MPI_MIN, job->comm);
    MPI_Comm_free(&node);
    return seat;
}

static Measurement suite_measurement(const Settings *settings, const char *test, size_t bytes)
{
    bool streams = strcmp(test, "stream") == 0;
    int shrink = (int)(bytes / FULL_REPEATS_BYTES / (streams ? 1 : 8)) + 1;
    int repeats = max_int(settings->repeats / shrink, min_int(settings->repeats, LEAST_REPEATS));
    return (Measurement){test_find(test),  bytes,  streams ? STREAM_WINDOW : 0, STATISTIC_MAX,
                         repeats / 10 + 1, repeats};
}

/* Runs each test, at every size, on the first slots of the first nodes. */
static void run_part(const Job *job, const Settings *settings, Buffers buffers, Seat seat,
                     const char *const *tests)
{
    MPI_Comm comm;
    bool takes_part = seat.node < seat.n_nodes && seat.slot < seat.n_slots;
    MPI_Comm_split(job->comm, takes_part ? 0 : MPI_UNDEFINED, seat.node * seat.n_slots + seat.slot, &comm);
    for (; takes_part && *tests; tests++) {
        for (size_t bytes = 4; (double)bytes <= settings->max_bytes; bytes *= 2) {
            Measurement measurement = suite_measurement(settings, *tests, bytes);
            double time_s = measure(&measurement, buffers, comm);
            job_print(job, "%s,%d,%d,%zu,%.6g", *tests, seat.n_nodes, seat.n_slots, bytes, time_s * 1e6);
        }
    }
    if (takes_part)
        MPI_Comm_free(&comm);
}

static bool run_suite(const Job *job, const Settings *settings)
{
    const char *const pairs[] = {"ping-pong", "stream", NULL}, *const collectives[] = {"allreduce", "bcast",
                                                                                       NULL};
    Seat all = find_seat(job);
    if (all.n_nodes * all.n_slots < 2)
        return job_refuse(job, "it needs at least two ranks");
    Buffers buffers = buffers_reserve((size_t)settings->max_bytes);
    memset(buffers.sent, 1, buffers.bytes);
    job_print(job, "test,nodes,ranks_per_node,bytes,time_us");
    if (all.n_slots > 1) {
        run_part(job, settings, buffers, (Seat){all.node, all.slot, 1, 2}, pairs);
        run_part(job, settings, buffers, (Seat){all.node, all.slot, 1, all.n_slots}, collectives);
    }
    if (all.n_nodes > 1) {
        run_part(job, settings, buffers, (Seat){all.node, all.slot, 2, 1}, pairs);
        if (all.n_slots > 1)
            run_part(job, settings, buffers, (Seat){all.node, all.slot, 2, all.n_slots}, pairs + 1);
        run_part(job, settings, buffers, all, collectives);
    }
    buffers_release(buffers);
    return true;
}

/* Returns what follows the point, or NULL if it is malformed. */
static const char *parse_point(const char *text, Measurement *out)
{
    enum { N_NUMBERS = 6 };
    char name[32] = "";
    size_t length = strcspn(text, ",");
    memcpy(name, text, length < sizeof name ? length : 0);
    char *rest = (char *)text + length;
    double numbers[N_NUMBERS];
    for (int i = 0; i < N_NUMBERS; i++) {
        if (*rest != ',')
            return NULL;
        numbers[i] = strtod(rest + 1, &rest);
        if (!(numbers[i] >= 0 && numbers[i] <= (i == 0   ? 0x1p35
                                                : i == 1 ? MOST_WINDOW
                                                : i == 2 ? STATISTIC_FIRST
                                                         : 1e6)))
            return NULL;
    }
    *out = (Measurement){test_find(name), (size_t)numbers[0], (int)numbers[1], (Statistic)numbers[2],
                         (int)numbers[3], (int)numbers[4],    (int)numbers[5]};
    return out->test && out->repeats && (*rest == '/' || !*rest) ? rest + (*rest == '/') : NULL;
}

static bool run_points(const Job *job, const char *points)
{
    Measurement measurement;
    size_t most_bytes = 0;
    for (const char *next = points, *rest; *next; next = rest) {
        rest = parse_point(next, &measurement);
        if (!rest)
            return job_refuse(job, "--points: cannot read '%.*s'", (int)strcspn(next, "/"), next);
        most_bytes = measurement.bytes > most_bytes ? measurement.bytes : most_bytes;
    }
    Buffers buffers = buffers_reserve(most_bytes + job->size * sizeof(long double));
    while (*points) {
        points = parse_point(points, &measurement);
        double time_s = measure(&measurement, buffers, job->comm);
        job_print(job, "%s %zu %.9g", test_name(measurement.test), measurement.bytes, time_s);
    }
    buffers_release(buffers);
    return true;
}

static bool run(Job *job, char **arguments)
{
    Settings settings = {0};
    if (!options_parse(job, arguments, (OptionGroup[]){{options, &settings}, {0}}))
        return false;
    return settings.points ? run_points(job, settings.points) : run_suite(job, &settings);
}

int main(int argc, char **argv)
{
    return job_main("mpi-bench", argc, argv, run);
}
