#include "sim/study/sweep.h"

#include "sim/base/csv.h"
#include "sim/base/units.h"
#include "sim/job/folder.h"
#include "sim/job/summary.h"
#include "sim/job/verdict.h"
#include "sim/study/measure.h"
#include "sim/study/runs_table.h"

#include <math.h>

static const char *const averaged_figures[] = {"time_s",      "slowdown",        "availability",
                                               "goodput",     "recovery_time_s", "lost_steps",
                                               "step_time_s", "steps_per_s",     "samples_per_s"};

typedef struct {
    const Grid *grid;
    const Batch *batch;
    const GArray *rows; /* the seeds of each point together */
    GPtrArray *measures, *verdicts;
    double horizon_s;
} Sweep;

static GStrv with_last(GStrv words, const char *last)
{
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    g_strv_builder_addv(all, (const char **)words);
    g_strv_builder_add(all, last);
    return g_strv_builder_end(all);
}

static bool add_runs(const Grid *grid, Batch *batch, GArray *rows, GError **error)
{
    for (guint i = 0; i < grid->points->len; i++) {
        const GridPoint *point = grid->points->pdata[i];
        Scenario seeded = *point->scenario;
        for (guint j = 0; j < grid->seeds->len; j++) {
            seeded.seed = g_array_index(grid->seeds, int, j);
            int number = batch_add(batch, &seeded, error);
            if (number < 0)
                return false;
            g_array_append_vals(
                rows, &(RunRow){with_last(point->values, number_format(seeded.seed).text), number}, 1);
        }
    }
    return true;
}

/* Giving up must never look better than recovering slowly. */
double sweep_default_horizon_s(const Batch *batch)
{
    double horizon_s = 0, latest_s = 0;
    for (int i = 0; i < batch_count(batch); i++) {
        const json_t *summary = batch_summary(batch, i);
        horizon_s = fmax(horizon_s, 10 * summary_figure(summary, "baseline_time_s"));
        latest_s = fmax(latest_s, summary_figure(summary, "time_s"));
        if (!g_str_equal(summary_string(summary, "ending"), "hung"))
            horizon_s = fmax(horizon_s, 2 * summary_figure(summary, "time_s"));
    }
    return horizon_s > 0 ? horizon_s : 2 * latest_s;
}

static const json_t *summary_at(const Sweep *sweep, guint point, guint seed)
{
    return batch_summary(sweep->batch,
                         g_array_index(sweep->rows, RunRow, point * sweep->grid->seeds->len + seed).number);
}

static GPtrArray *verdicts_seen(const Batch *batch)
{
    GPtrArray *seen = g_ptr_array_new();
    for (const char *const *verdict = verdict_names; *verdict; verdict++) {
        int i = 0;
        while (i < batch_count(batch) &&
               !g_str_equal(summary_string(batch_summary(batch, i), "verdict"), *verdict))
            i++;
        if (i < batch_count(batch))
            g_ptr_array_add(seen, (void *)*verdict);
    }
    return seen;
}

static void write_header(const Sweep *sweep, CsvWriter *csv)
{
    static const char *const suffixes[] = {"_mean", "_low", "_high", "_n"};
    for (char **key = sweep->grid->keys; *key; key++)
        csv_writer_text(csv, *key);
    csv_writer_text(csv, "runs");
    csv_writer_text(csv, "finished");
    csv_writer_text(csv, "horizon_s");
    for (guint i = 0; i < sweep->verdicts->len; i++)
        csv_writer_text(csv, sweep->verdicts->pdata[i]);
    for (guint i = 0; i < sweep->measures->len; i++) {
        for (size_t j = 0; j < G_N_ELEMENTS(suffixes); j++) {
            g_autofree char *column = g_strconcat(sweep->measures->pdata[i], suffixes[j], NULL);
            csv_writer_text(csv, column);
        }
    }
    csv_writer_end_row(csv);
}

static void write_estimate(const Sweep *sweep, guint point, const char *name, CsvWriter *csv)
{
    g_autofree double *values = g_new(double, sweep->grid->seeds->len);
    int n_values = 0;
    for (guint seed = 0; seed < sweep->grid->seeds->len; seed++)
        n_values += measure_of(summary_at(sweep, point, seed), name, sweep->horizon_s, &values[n_values]);
    Estimate estimate = n_values ? measure_estimate(values, n_values) : (Estimate){NAN, NAN, NAN};
    if (n_values && isnan(estimate.mean))
        csv_writer_text(csv, "nan");
    else
        csv_writer_number(csv, estimate.mean);
    csv_writer_number(csv, estimate.low);
    csv_writer_number(csv, estimate.high);
    csv_writer_number(csv, n_values);
}

static int count_seeds(const Sweep *sweep, guint point, const char *key, const char *text)
{
    int count = 0;
    for (guint seed = 0; seed < sweep->grid->seeds->len; seed++)
        count += g_str_equal(summary_string(summary_at(sweep, point, seed), key), text);
    return count;
}

static bool write_summary(const Sweep *sweep, const char *folder, GError **error)
{
    g_autofree char *path = folder_add(folder, "summary.csv");
    CsvWriter *csv = csv_writer_new(path, NULL, error);
    if (!csv)
        return false;
    write_header(sweep, csv);
    for (guint point = 0; point < sweep->grid->points->len; point++) {
        for (char **value = ((GridPoint *)sweep->grid->points->pdata[point])->values; *value; value++)
            csv_writer_text(csv, *value);
        csv_writer_number(csv, sweep->grid->seeds->len);
        csv_writer_number(csv, count_seeds(sweep, point, "ending", "finished"));
        csv_writer_number(csv, sweep->horizon_s);
        for (guint i = 0; i < sweep->verdicts->len; i++)
            csv_writer_number(csv, count_seeds(sweep, point, "verdict", sweep->verdicts->pdata[i]));
        for (guint i = 0; i < sweep->measures->len; i++)
            write_estimate(sweep, point, sweep->measures->pdata[i], csv);
        csv_writer_end_row(csv);
    }
    return csv_writer_close(csv, error);
}

bool sweep_run(const Grid *grid, Batch *batch, const char *folder, double horizon_s, GError **error)
{
    /* An earlier sweep's tables would name runs by numbers that now mean others. */
    g_autofree char *old_runs = folder_add(folder, "runs.csv");
    g_autofree char *old_summary = folder_add(folder, "summary.csv");
    remove(old_runs);
    remove(old_summary);
    g_autoptr(GArray) rows = run_rows_new();
    g_auto(GStrv) columns = with_last(grid->keys, "seed");
    if (!add_runs(grid, batch, rows, error) || !batch_run(batch, error) ||
        !runs_table_write(folder, batch, (const char *const *)columns, rows, error))
        return false;
    g_autoptr(GPtrArray) verdicts = verdicts_seen(batch);
    g_autoptr(GPtrArray) measures = runs_metric_names(batch);
    for (size_t i = 0; i < G_N_ELEMENTS(averaged_figures); i++) {
        guint as_metric;
        if (g_ptr_array_find_with_equal_func(measures, averaged_figures[i], g_str_equal, &as_metric))
            g_ptr_array_remove_index(measures, as_metric);
        g_ptr_array_insert(measures, (int)i, (void *)averaged_figures[i]);
    }
    return write_summary(&(Sweep){grid, batch, rows, measures, verdicts,
                                  isnan(horizon_s) ? sweep_default_horizon_s(batch) : horizon_s},
                         folder, error);
}
