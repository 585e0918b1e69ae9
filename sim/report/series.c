#include "sim/report/series.h"

#include "sim/base/csv.h"
#include "sim/base/error.h"
#include "sim/base/units.h"
#include "sim/job/summary.h"

#include <math.h>

/* Both timelines start with the same columns. */
enum { TIME, ATTEMPT, STEP, STEP_TIME, SAMPLES_PER_S, N_COLUMNS, METRIC = STEP_TIME, VALUE };

typedef struct {
    double attempt, step;
} Position;

typedef struct {
    Series *series;
    double attempt;        /* of the last row of throughput */
    GHashTable *positions; /* metric -> Position of its last point */
} Reader;

static double number_in(const char *field)
{
    double value;
    return number_parse(field, &value) ? value : NAN;
}

static void metric_free(void *data)
{
    MetricSeries *metric = data;
    g_array_unref(metric->by_time);
    g_array_unref(metric->by_step);
    g_free(metric);
}

static void add_value(MetricSeries *metric, double time_s, double step, double value)
{
    points_add(metric->by_time, time_s, value);
    if (!isnan(step))
        points_add(metric->by_step, step, value);
}

static void add_rate(GArray *points, double time_s, double rate, double idle_until_s)
{
    if (!isfinite(rate))
        return;
    if (!isnan(idle_until_s))
        points_add(points, idle_until_s, 0);
    points_add(points, time_s, rate);
}

static bool check_width(int n_fields, GError **error)
{
    return n_fields >= N_COLUMNS ||
           error_bad_input(error, "expected at least %d comma-separated fields", N_COLUMNS);
}

static bool take_throughput(char **fields, int n_fields, int line G_GNUC_UNUSED, void *data, GError **error)
{
    Reader *reader = data;
    Series *series = reader->series;
    double time_s = number_in(fields[TIME]);
    if (!check_width(n_fields, error))
        return false;
    if (isnan(time_s))
        return true;
    double step_time_s = number_in(fields[STEP_TIME]), attempt = number_in(fields[ATTEMPT]);
    double idle_until_s = attempt == reader->attempt ? NAN : attempt == 1 ? 0 : time_s - step_time_s;
    add_rate(series->samples_per_s, time_s, number_in(fields[SAMPLES_PER_S]), idle_until_s);
    add_rate(series->steps_per_s, time_s, 1 / step_time_s, idle_until_s);
    if (attempt != reader->attempt)
        points_add(series->steps, time_s, NAN);
    points_add(series->steps, time_s, number_in(fields[STEP]));
    reader->attempt = attempt;
    return true;
}

static bool take_metric(char **fields, int n_fields, int line G_GNUC_UNUSED, void *data, GError **error)
{
    Reader *reader = data;
    double time_s = number_in(fields[TIME]);
    if (!check_width(n_fields, error))
        return false;
    if (isnan(time_s))
        return true;
    if (!g_hash_table_contains(reader->positions, fields[METRIC])) {
        char *name = g_strdup(fields[METRIC]);
        g_ptr_array_add(reader->series->metric_names, name);
        g_hash_table_insert(reader->series->metrics, name,
                            g_memdup2(&(MetricSeries){points_new(), points_new()}, sizeof(MetricSeries)));
        g_hash_table_insert(reader->positions, name, g_new0(Position, 1));
    }
    MetricSeries *metric = g_hash_table_lookup(reader->series->metrics, fields[METRIC]);
    Position *last = g_hash_table_lookup(reader->positions, fields[METRIC]);
    Position here = {number_in(fields[ATTEMPT]), number_in(fields[STEP])};
    if (here.attempt != last->attempt)
        add_value(metric, time_s, here.step, NAN);
    if (here.attempt != last->attempt || here.step != last->step)
        add_value(metric, time_s, here.step, number_in(fields[VALUE]));
    *last = here;
    return true;
}

Series *series_read(const char *folder, GError **error)
{
    g_autoptr(json_t) summary = summary_read(folder, error);
    if (!summary)
        return NULL;
    Series *series = g_new(Series, 1);
    *series = (Series){summary_figure(summary, "time_s"),
                       points_new(),
                       points_new(),
                       points_new(),
                       g_ptr_array_new_with_free_func(g_free),
                       g_hash_table_new_full(g_str_hash, g_str_equal, NULL, metric_free)};
    g_autoptr(GHashTable) positions = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    Reader reader = {series, 0, positions};
    g_autofree char *throughput = g_build_filename(folder, "throughput.csv", NULL);
    g_autofree char *convergence = g_build_filename(folder, "convergence.csv", NULL);
    if (!csv_read_rows(throughput, take_throughput, &reader, error) ||
        !csv_read_rows(convergence, take_metric, &reader, error)) {
        series_free(series);
        return NULL;
    }
    if (!summary_is_finished(summary) && series->samples_per_s->len)
        points_add(series->samples_per_s, series->end_s, 0);
    if (!summary_is_finished(summary) && series->steps_per_s->len)
        points_add(series->steps_per_s, series->end_s, 0);
    return series;
}

void series_free(Series *series)
{
    g_array_unref(series->samples_per_s);
    g_array_unref(series->steps_per_s);
    g_array_unref(series->steps);
    g_hash_table_unref(series->metrics);
    g_ptr_array_unref(series->metric_names);
    g_free(series);
}
