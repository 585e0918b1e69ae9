#include "sim/study/runs_table.h"

#include "sim/base/csv.h"
#include "sim/base/units.h"
#include "sim/job/folder.h"
#include "sim/job/summary.h"

#include <string.h>

static const char *const leading_figures[] = {
    "time_s",     "baseline_time_s", "slowdown", "attempts",        "steps",
    "lost_steps", "availability",    "goodput",  "recovery_time_s", NULL};

static void row_clear(void *row)
{
    g_strfreev(((RunRow *)row)->labels);
}

GArray *run_rows_new(void)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(RunRow));
    g_array_set_clear_func(rows, row_clear);
    return rows;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static GPtrArray *names_in(const Batch *batch, bool of_metrics)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *names = g_ptr_array_new();
    for (int i = 0; i < batch_count(batch); i++) {
        json_t *summary = (json_t *)batch_summary(batch, i), *value;
        const char *name;
        json_object_foreach(of_metrics ? json_object_get(summary, "metrics") : summary, name, value)
        {
            bool is_wanted = of_metrics ? !json_is_number(json_object_get(summary, name))
                                        : json_is_number(value) && strcmp(name, "format") != 0;
            if (is_wanted && !g_strv_contains(leading_figures, name) && g_hash_table_add(seen, (void *)name))
                g_ptr_array_add(names, (void *)name);
        }
    }
    g_ptr_array_sort(names, compare_names);
    return names;
}

GPtrArray *runs_metric_names(const Batch *batch)
{
    return names_in(batch, true);
}

static void write_texts(CsvWriter *csv, const char *const *texts)
{
    for (; *texts; texts++)
        csv_writer_text(csv, *texts);
}

static void write_row(CsvWriter *csv, const RunRow *row, const json_t *summary, const char *const *names)
{
    write_texts(csv, (const char *const *)row->labels);
    csv_writer_text(csv, summary_string(summary, "verdict"));
    for (; *names; names++) {
        const json_t *metric = json_object_get(json_object_get(summary, "metrics"), *names);
        if (metric && !json_is_number(json_object_get(summary, *names)))
            csv_writer_text(csv, number_format(summary_metric_value(metric)).text);
        else
            csv_writer_number(csv, summary_figure(summary, *names));
    }
    csv_writer_text(csv, summary_string(summary, "reason"));
    csv_writer_number(csv, row->number);
    csv_writer_end_row(csv);
}

bool runs_table_write(const char *folder, const Batch *batch, const char *const *columns, const GArray *rows,
                      GError **error)
{
    g_autofree char *path = folder_add(folder, "runs.csv");
    CsvWriter *csv = csv_writer_new(path, NULL, error);
    if (!csv)
        return false;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const char *const *name = leading_figures; *name; name++)
        g_ptr_array_add(names, (void *)*name);
    g_ptr_array_extend_and_steal(names, names_in(batch, true));
    g_autoptr(GPtrArray) figures = names_in(batch, false);
    for (guint i = 0; i < figures->len; i++)
        if (!g_ptr_array_find_with_equal_func(names, figures->pdata[i], g_str_equal, NULL))
            g_ptr_array_add(names, figures->pdata[i]);
    g_ptr_array_add(names, NULL);
    write_texts(csv, columns);
    csv_writer_text(csv, "verdict");
    write_texts(csv, (const char *const *)names->pdata);
    write_texts(csv, (const char *const[]){"reason", "run", NULL});
    csv_writer_end_row(csv);
    for (guint i = 0; i < rows->len; i++) {
        const RunRow *row = &g_array_index(rows, RunRow, i);
        write_row(csv, row, batch_summary(batch, row->number), (const char *const *)names->pdata);
    }
    return csv_writer_close(csv, error);
}
