#include "sim/calibration/predict.h"

#include "collectives/patterns/steps.h"
#include "sim/base/error.h"
#include "sim/base/events.h"
#include "sim/base/paths.h"
#include "sim/base/units.h"
#include "sim/job/engine_process.h"
#include "sim/job/folder.h"
#include "sim/job/interrupt.h"
#include "sim/scenario/scenario.h"

#include <math.h>
#include <string.h>

enum { MOST_ENGINES = 16, MOST_BATCHES_AN_ENGINE = 32, TICK_MS = 100, NAP_US = 1000 };

/* Above this size, how the ranks left the last barrier no longer shows in a call's time. */
#define SKEW_MATTERS_BYTES 65536

/* One scenario: the points that share a shape, a library and a forced algorithm. */
typedef struct {
    const Prediction *prediction;
    const TimingSeries *first;
    GString *points;
    GPtrArray *results; /* of double *, in the order of `points` */
    guint n_received;
} Batch;

/* An engine, which runs batches in turn. */
typedef struct {
    Recorder recorder;
    EngineProcess *engine; /* NULL while the slot is free */
    Batch **batch;         /* the one that is running */
    GError *error;
} Slot;

guint count_points(const GPtrArray *series)
{
    guint n_points = 0;
    for (guint i = 0; i < series->len; i++)
        n_points += ((const TimingSeries *)series->pdata[i])->points->len;
    return n_points;
}

/* Where the ranks are no power of two, the barrier's skew takes two calls to settle. */
static int warmups_for(const TimingSeries *series, const TimedPoint *point)
{
    bool has_skew =
        series->loop == LOOP_SEPARATED && point->bytes * MAX(series->window, 1) <= SKEW_MATTERS_BYTES;
    return !has_skew ? 0 : is_power_of_two(shape_ranks(series->shape)) ? 1 : 2;
}

/* The simulator repeats itself exactly, so a few calls show the pace of many. */
static int repeats_for(const TimingSeries *series)
{
    if (series->loop == LOOP_SEPARATED)
        return 1;
    bool overlaps = strcmp(series->test, "bcast") == 0 || strcmp(series->test, "reduce") == 0;
    return MIN(series->iterations, overlaps ? 4 : 2);
}

double messages_for(const TimingSeries *series, const TimedPoint *point)
{
    double n_ranks = shape_ranks(series->shape), per_call = n_ranks * MAX(series->window, 1);
    if (!test_is_paired(series->test) && strcmp(series->test, "shift") != 0) {
        bool visits_all = strcmp(series->test, "alltoall") == 0 || point->bytes > 8192;
        per_call = n_ranks * (visits_all ? n_ranks : log2(n_ranks) + 1);
    }
    return per_call * (warmups_for(series, point) + repeats_for(series)) + 3 * n_ranks * log2(n_ranks);
}

static void take_record(Recorder *recorder, const Record *item)
{
    Slot *slot = (Slot *)recorder;
    Batch *batch = *slot->batch;
    const char *last_word =
        item->kind == RECORD_LINE && item->values[0] == 0 ? strrchr(item->text, ' ') : NULL;
    if (last_word && batch->n_received < batch->results->len)
        batch->n_received += number_parse(last_word + 1, batch->results->pdata[batch->n_received]);
    slot->batch += item->kind == RECORD_ATTEMPT_END;
    if ((item->kind != RECORD_END && item->kind != RECORD_ATTEMPT_END) || slot->error ||
        (item->index == ENDING_FINISHED && batch->n_received == batch->results->len))
        return;
    (item->index == ENDING_REFUSED ? error_bad_input : error_simulator)(
        &slot->error, "%s:%d: cannot be simulated: %s", batch->first->path, batch->first->line, item->text);
}

static void batch_free(Batch *batch)
{
    g_string_free(batch->points, true);
    g_ptr_array_unref(batch->results);
    g_free(batch);
}

static gboolean batch_suits(gconstpointer batch, gconstpointer other)
{
    const TimingSeries *a = ((const Batch *)batch)->first, *b = other;
    return (a->library == LIBRARY_NCCL) == (b->library == LIBRARY_NCCL) && a->shape.nodes == b->shape.nodes &&
           a->shape.ranks_per_node == b->shape.ranks_per_node && a->algorithm == b->algorithm &&
           (!a->algorithm || strcmp(a->test, b->test) == 0);
}

static void batch_add(Batch *batch, const TimingSeries *series, double *times_s)
{
    for (guint i = 0; i < series->points->len; i++) {
        const TimedPoint *point = series_point(series, i);
        g_string_append_printf(batch->points, "%s,%.0f,%d,%d,%d,%d,%d/", series->test, point->bytes,
                               series->window, series->statistic, warmups_for(series, point),
                               repeats_for(series),
                               series->loop == LOOP_BACK_TO_BACK ? series->iterations : 0);
        g_ptr_array_add(batch->results, &times_s[i]);
    }
}

static void add_batches(const Prediction *prediction, GPtrArray *all)
{
    g_autoptr(GPtrArray) batches = g_ptr_array_new();
    double *times_s = prediction->times_s;
    for (guint i = 0, found; i < prediction->series->len; i++) {
        const TimingSeries *series = prediction->series->pdata[i];
        if (!prediction->wants || prediction->wants(series->shape)) {
            if (!g_ptr_array_find_with_equal_func(batches, series, batch_suits, &found)) {
                Batch batch = {prediction, series, g_string_new(""), g_ptr_array_new()};
                found = batches->len;
                g_ptr_array_add(batches, g_memdup2(&batch, sizeof batch));
            }
            batch_add(batches->pdata[found], series, times_s);
        }
        times_s += series->points->len;
    }
    g_ptr_array_extend(all, batches, NULL, NULL);
}

G_GNUC_PRINTF(2, 3) static void add_setting(GStrvBuilder *builder, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *setting = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_strv_builder_add(builder, setting);
}

static GStrv settings_of(const Batch *batch)
{
    const TimingSeries *series = batch->first;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (batch->prediction->settings)
        g_strv_builder_addv(builder, (const char **)batch->prediction->settings);
    g_strv_builder_add_many(builder, "payload=timing-only", "payload_limit=8B", "stack_size=128KiB", NULL);
    add_setting(builder, "platform.ranks_per_node=%d", series->shape.ranks_per_node);
    if (series->algorithm)
        add_setting(builder, "collectives.%s=%s", series->test, series->algorithm);
    /* Those benchmarks synchronise through MPI on the host, which lets the ranks go almost together. */
    if (series->library == LIBRARY_NCCL)
        g_strv_builder_add_many(builder, "transport.stack=nccl", "collectives.selector=nccl",
                                "collectives.barrier=bruck", NULL);
    return g_strv_builder_end(builder);
}

static bool batch_write(const Batch *batch, const char *path, GError **error)
{
    g_auto(GStrv) settings = settings_of(batch);
    g_autofree char *ranks = g_strdup_printf("%d", shape_ranks(batch->first->shape));
    char *program[] = {"mpi-bench", "--points", batch->points->str, NULL};
    ScenarioRequest request = {.platform = (char *)batch->prediction->platform,
                               .ranks = ranks,
                               .program = program,
                               .settings = settings};
    g_autoptr(Scenario) scenario = scenario_new(&request, error);
    if (scenario && batch->first->library != LIBRARY_NCCL && scenario->transport.stack == STACK_NCCL)
        return error_bad_input(error,
                               "%s was measured with MPI, but the platform describes NCCL; add --set "
                               "transport.stack=ucx --set collectives.selector=openmpi",
                               batch->first->path);
    g_autofree char *yaml = scenario ? scenario_to_yaml(scenario, error) : NULL;
    return yaml && g_file_set_contents_full(path, yaml, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

static bool slot_start(Slot *slot, const GPtrArray *batches, guint first, guint end, const char *folder,
                       GError **error)
{
    g_auto(GStrv) paths = g_new0(char *, end - first + 1);
    for (guint i = first; i < end; i++) {
        paths[i - first] = g_strdup_printf("%s/%u.yaml", folder, i);
        if (!batch_write(batches->pdata[i], paths[i - first], error))
            return false;
    }
    static const EngineOptions no_limits = {
        .watchdog_s = NAN, .wall_limit_s = NAN, .memory_limit_bytes = NAN};
    *slot = (Slot){{take_record}, .batch = (Batch **)batches->pdata + first};
    slot->engine =
        engine_process_start((const char *const *)paths, folder, &no_limits, 0, &slot->recorder, error);
    return slot->engine;
}

static bool slot_serve(Slot *slot, GError **error)
{
    if (slot->engine && !engine_process_serve(slot->engine))
        g_clear_pointer(&slot->engine, engine_process_free);
    if (!slot->error)
        return true;
    g_propagate_error(error, g_error_copy(slot->error));
    return false;
}

/* Engines get fewer batches towards the end, so that they finish together. */
static bool run_in_slots(Slot *slots, const GPtrArray *batches, const char *folder, GError **error)
{
    guint n_slots = MIN(g_get_num_processors(), MOST_ENGINES);
    for (guint next = 0; !interrupt_signal();) {
        struct pollfd fds[MOST_ENGINES * ENGINE_POLL_FDS];
        nfds_t n_fds = 0;
        for (Slot *slot = slots; slot < slots + n_slots; slot++) {
            if (!slot_serve(slot, error))
                return false;
            if (!slot->engine && next < batches->len) {
                guint first = next;
                next += MIN((batches->len - next) / (n_slots + 1) + 1, MOST_BATCHES_AN_ENGINE);
                if (!slot_start(slot, batches, first, next, folder, error))
                    return false;
            }
            if (slot->engine) {
                engine_process_poll_fds(slot->engine, &fds[n_fds]);
                n_fds += ENGINE_POLL_FDS;
            }
        }
        if (n_fds == 0)
            return true;
        g_usleep(NAP_US);
        poll(fds, n_fds, TICK_MS);
    }
    return error_bad_input(error, "interrupted");
}

static bool run_batches(const GPtrArray *batches, const char *folder, GError **error)
{
    Slot slots[MOST_ENGINES] = {0};
    bool has_run = run_in_slots(slots, batches, folder, error);
    for (Slot *slot = slots; slot < slots + MOST_ENGINES; slot++) {
        g_clear_pointer(&slot->engine, engine_process_free);
        g_clear_error(&slot->error);
    }
    return has_run;
}

bool predict(const Prediction *predictions, int n_predictions, GError **error)
{
    g_autofree char *folder = g_dir_make_tmp("faultline-XXXXXX", error);
    if (!folder)
        return false;
    GPtrArray *batches = g_ptr_array_new_with_free_func((GDestroyNotify)batch_free);
    for (int i = 0; i < n_predictions; i++)
        add_batches(&predictions[i], batches);
    bool has_run = run_batches(batches, folder, error);
    g_ptr_array_unref(batches);
    return paths_remove_tree(folder, has_run ? error : NULL) && has_run;
}

bool predict_points(const char *platform, GStrv settings, GPtrArray *series, GError **error)
{
    g_autofree double *times_s = g_new(double, count_points(series));
    if (!predict(&(Prediction){platform, settings, series, times_s}, 1, error))
        return false;
    const double *next_s = times_s;
    for (guint i = 0; i < series->len; i++)
        for (guint j = 0; j < ((TimingSeries *)series->pdata[i])->points->len; j++)
            series_point(series->pdata[i], j)->predicted_s = *next_s++;
    return true;
}
