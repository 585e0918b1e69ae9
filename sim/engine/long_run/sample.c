#include "sim/engine/long_run/sample.h"

#include "sim/base/error.h"
#include "sim/base/paths.h"
#include "sim/base/units.h"
#include "sim/engine/carry.h"
#include "sim/job/engine_process.h"

#include <math.h>

#define FOLDER "sample"
enum { TICK_MS = 100 };

typedef struct {
    Recorder recorder;
    const Sampler *sampler;
    Sample *sample;
    guint n_faults;
    double start_s, checkpoint_s;
    bool awaits_line;
} Collector;

static void take_rank(Sample *sample, const char *row)
{
    enum { COMPUTE = 2, TRANSFER = 4 };
    g_auto(GStrv) fields = g_strsplit(row, "\t", 0);
    SampledRank rank = {g_ascii_strtod(fields[COMPUTE], NULL), g_ascii_strtod(fields[TRANSFER], NULL)};
    g_array_append_val(sample->ranks, rank);
}

static void collect(Recorder *recorder, const Record *item)
{
    Collector *collector = (Collector *)recorder;
    Sample *sample = collector->sample;
    double time_s = item->time_s - collector->start_s;
    if (item->kind == RECORD_START) {
        collector->start_s = item->time_s;
    } else if (item->kind == RECORD_PROGRESS) {
        record(collector->sampler->recorder,
               (Record){RECORD_PROGRESS, .time_s = collector->sampler->events->now_s});
    } else if (item->kind == RECORD_FIGURE && g_str_equal(item->name, "checkpoint_s")) {
        collector->checkpoint_s += item->values[0];
    } else if (item->kind == RECORD_STEP && item->values[1] == 0) {
        g_array_append_vals(sample->steps,
                            &(SampledStep){item->index, time_s, item->values[0], collector->checkpoint_s}, 1);
        collector->checkpoint_s = 0;
        collector->awaits_line = true;
    } else if (item->kind == RECORD_LINE && collector->awaits_line) {
        g_free(sample->last_line);
        sample->last_line = g_strdup(item->text);
        collector->awaits_line = false;
    } else if (item->kind == RECORD_EVENT && time_s >= 0) {
        g_array_append_vals(sample->events,
                            &(Record){RECORD_EVENT, .time_s = time_s, .name = g_intern_string(item->name),
                                      .target = g_intern_string(item->target),
                                      .text = g_intern_string(item->text)},
                            1);
    } else if (item->kind == RECORD_FAULT_HITS && (guint)item->index < collector->n_faults) {
        sample->hits[item->index] = item->values[0];
    } else if (item->kind == RECORD_ROW && g_str_equal(item->name, "ranks")) {
        take_rank(sample, item->text);
    } else if (item->kind == RECORD_END) {
        sample->ending = (Ending)item->index;
        sample->end_s = isfinite(time_s) ? time_s : 0;
        sample->detection_s = item->values[0];
        sample->who = g_strdup(item->target);
        sample->why = g_strdup(item->text);
    }
}

static bool write_inputs(const Sampler *sampler, GPtrArray *faults, GError **error)
{
    Scenario scenario = *sampler->scenario;
    scenario.faults = faults;
    params_init(long_run_params, &scenario.long_run);
    scenario.runtime.time_limit_s += SAMPLE_START_S;
    g_autofree char *profile = sampler->profile_path && sampler->n_taken
                                   ? g_canonicalize_filename(sampler->profile_path, NULL)
                                   : NULL;
    if (profile)
        scenario.runtime.profile = profile;
    g_autofree char *yaml = scenario_to_yaml(&scenario, error);
    g_autofree char *carry = carry_for_allocation(sampler->allocation);
    g_mkdir_with_parents(FOLDER "/work", 0777);
    return yaml &&
           g_file_set_contents_full(FOLDER "/scenario.yaml", yaml, -1, G_FILE_SET_CONTENTS_NONE, 0666,
                                    error) &&
           g_file_set_contents_full(FOLDER "/carry", carry, -1, G_FILE_SET_CONTENTS_NONE, 0666, error);
}

static bool run_engine(const Sampler *sampler, int n_steps, Collector *collector, GError **error)
{
    g_autofree char *engine_path = g_file_read_link("/proc/self/exe", error);
    if (!engine_path)
        return false;
    g_autofree char *profile =
        sampler->profile_path ? g_canonicalize_filename(sampler->profile_path, NULL) : NULL;
    NumberText start = number_format(SAMPLE_START_S), steps = number_format(n_steps);
    const char *const arguments[] = {"../scenario.yaml",
                                     "--after",
                                     start.text,
                                     "--carry",
                                     "../carry",
                                     "--steps",
                                     steps.text,
                                     profile ? "--profile-out" : NULL,
                                     profile,
                                     NULL};
    EngineOptions options = {(const char *const[]){engine_path, NULL}, NAN, NAN, NAN};
    EngineProcess *engine =
        engine_process_start(arguments, FOLDER "/work", &options, 0, &collector->recorder, error);
    if (!engine)
        return false;
    while (engine_process_serve(engine)) {
        struct pollfd fds[ENGINE_POLL_FDS];
        engine_process_poll_fds(engine, fds);
        poll(fds, ENGINE_POLL_FDS, TICK_MS);
    }
    engine_process_free(engine);
    return true;
}

Sample *sample_take(Sampler *sampler, GPtrArray *faults, int n_steps, bool resumes, GError **error)
{
    if (!resumes)
        sample_tidy();
    g_autoptr(Sample) sample = g_new(Sample, 1);
    *sample = (Sample){.steps = g_array_new(false, false, sizeof(SampledStep)),
                       .ranks = g_array_new(false, false, sizeof(SampledRank)),
                       .events = g_array_new(false, false, sizeof(Record)),
                       .hits = g_new0(double, faults->len)};
    Collector collector = {{collect}, sampler, sample, faults->len, INFINITY};
    if (!write_inputs(sampler, faults, error) || !run_engine(sampler, n_steps, &collector, error))
        return NULL;
    sampler->n_taken++;
    if (sample->ending == ENDING_REFUSED)
        error_bad_input(error, "%s", sample->why);
    else if (sample->ending == ENDING_FAILED)
        error_simulator(error, "%s", sample->why);
    else if (sample->ending == ENDING_FINISHED && (int)sample->steps->len < n_steps)
        error_bad_input(error,
                        "long_run: the program printed %u steps, and a sample needs %d; let it run longer, "
                        "or lower long_run.sample_steps",
                        sample->steps->len, n_steps);
    else
        return g_steal_pointer(&sample);
    return NULL;
}

void sample_free(Sample *sample)
{
    g_array_unref(sample->steps);
    g_array_unref(sample->ranks);
    g_array_unref(sample->events);
    g_free(sample->hits);
    g_free(sample->last_line);
    g_free(sample->who);
    g_free(sample->why);
    g_free(sample);
}

void sample_tidy(void)
{
    paths_remove_tree(FOLDER, NULL);
}
