/* Replays recorded faults. A table names the platform's own parts. The machines of another cluster are dealt
 * to the platform's nodes at random: a smaller platform gets a sample, and a larger one has nodes that never
 * fail. */
#include "fault-models/synthesis/trace.h"

#include "sim/base/error.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <sys/stat.h>

enum { MOST_MEBIBYTES = 256 };

/* A crash with no length would reboot. */
#define TRACE_FOR_EVER_S 1e18

typedef enum { FORMAT_TABLE, FORMAT_INFINITEHBD, FORMAT_BAMBOO } Format;

static const char *const format_names[] = {"table", "infinitehbd", "bamboo", NULL};

typedef struct {
    char *path;
    int format;
    double skip_s;
    double speedup;
} Trace;

static const Param params[] = {
    {"file", PARAM_PATH, offsetof(Trace, path), .required = true, .help = "The trace"},
    {"format", PARAM_CHOICE, offsetof(Trace, format), .choices = format_names,
     .help = "By default infinitehbd for a .json file, and else table: a CSV file such as faults.csv"},
    {"skip", PARAM_TIME, offsetof(Trace, skip_s), "0s", .help = "The time in the trace from which it plays"},
    {"speedup", PARAM_REAL, offsetof(Trace, speedup), "1", .min = 1e-9,
     .help = "Divides the trace's times and lengths"},
    {0},
};

static void deal_outages(const GArray *outages, int n_machines, const PartNames *names, gsl_rng *random,
                         GPtrArray *out)
{
    int n_nodes = names->count(names->self, PART_NODE);
    int n_places = MAX(n_nodes, n_machines);
    g_autofree int *node_of = g_new(int, n_places);
    for (int i = 0; i < n_places; i++)
        node_of[i] = i;
    gsl_ran_shuffle(random, node_of, n_places, sizeof *node_of);
    for (guint i = 0; i < outages->len; i++) {
        const Outage *outage = &g_array_index(outages, Outage, i);
        if (node_of[outage->machine] >= n_nodes)
            continue;
        FaultSpec *crash = fault_spec_new("node-crash", NULL);
        crash->target_names[PART_NODE] =
            names->name(names->self, (Part){PART_NODE, node_of[outage->machine]});
        crash->at_s = outage->start_s;
        crash->for_s = isnan(outage->end_s) ? TRACE_FOR_EVER_S : outage->end_s - outage->start_s;
        g_ptr_array_add(out, crash);
    }
}

static bool read_trace(const Trace *trace, const PartNames *names, gsl_rng *random, GPtrArray *out,
                       GError **error)
{
    struct stat file;
    if (stat(trace->path, &file) == 0 && file.st_size > (off_t)MOST_MEBIBYTES << 20)
        return error_bad_input(error, "%s holds over %d MiB, which is the limit", trace->path,
                               MOST_MEBIBYTES);
    int format = trace->format != PARAM_UNSET                                        ? trace->format
                 : g_regex_match_simple("(?i)\\.json$", trace->path, G_REGEX_RAW, 0) ? FORMAT_INFINITEHBD
                                                                                     : FORMAT_TABLE;
    if (format == FORMAT_TABLE)
        return trace_read_table(trace->path, names, out, error);
    g_autoptr(GArray) outages = g_array_new(false, false, sizeof(Outage));
    int n_machines =
        (format == FORMAT_BAMBOO ? trace_read_bamboo : trace_read_infinitehbd)(trace->path, outages, error);
    if (n_machines)
        deal_outages(outages, n_machines, names, random, out);
    return n_machines;
}

/* Moves a fault into the run's time. One that began before `skip` keeps what is left of it, if anything. */
static bool retime(FaultSpec *fault, const FaultSpec *spec)
{
    const Trace *trace = spec->config;
    double missed_s = MAX(trace->skip_s - fault->at_s, 0);
    bool stays = isnan(fault->for_s) && fault->model->end && !fault->model->reboots;
    if (missed_s > 0 && !stays && !(fault->for_s > missed_s))
        return false;
    fault->for_s = (fault->for_s - missed_s) / trace->speedup;
    fault->at_s = spec->at_s + MAX(fault->at_s - trace->skip_s, 0) / trace->speedup;
    return !(fault->at_s > spec->synthesis.until_s);
}

static bool expand(const FaultSpec *spec, const PartNames *names, gsl_rng *random, GPtrArray *out,
                   GError **error)
{
    g_autoptr(GPtrArray) recorded = g_ptr_array_new();
    bool is_valid = read_trace(spec->config, names, random, recorded, error);
    for (guint i = 0; i < recorded->len; i++) {
        if (is_valid && retime(recorded->pdata[i], spec))
            g_ptr_array_add(out, recorded->pdata[i]);
        else
            fault_spec_free(recorded->pdata[i]);
    }
    return is_valid;
}

const FaultModel fault_trace = {
    .name = "trace",
    .help = "Replays the faults in a file",
    .targets = TARGET(PART_FABRIC),
    .params = params,
    .config_size = sizeof(Trace),
    .expand = expand,
};
