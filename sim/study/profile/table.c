#include "sim/study/profile/table.h"

#include "sim/base/csv.h"
#include "sim/job/folder.h"
#include "sim/job/summary.h"
#include "sim/study/measure.h"

#include <math.h>

/* The first of two metrics that a finished job printed. An unfinished job's would be from before its fault.
 */
static void write_metric(CsvWriter *csv, const json_t *summary, const char *name, const char *otherwise)
{
    const json_t *metrics = summary_is_finished(summary) ? json_object_get(summary, "metrics") : NULL;
    const json_t *metric = json_object_get(metrics, json_object_get(metrics, name) ? name : otherwise);
    if (json_is_string(metric))
        csv_writer_text(csv, json_string_value(metric));
    else
        csv_writer_number(csv, summary_metric_value(metric));
}

static double measured(const json_t *summary, const char *name, double horizon_s)
{
    double value;
    return measure_of(summary, name, horizon_s, &value) ? value : NAN;
}

/* The longest time from one reported step to the next, a restart between them included. */
static double longest_step_s(const char *run_folder)
{
    g_autofree char *path = g_build_filename(run_folder, "throughput.csv", NULL);
    g_autoptr(CsvTable) table = csv_table_read(path, NULL);
    double longest_s = NAN;
    for (int row = 1; table && row < table->n_rows; row++)
        longest_s = fmax(
            longest_s,
            (csv_table_number(table, row, "time_s") - csv_table_number(table, row - 1, "time_s")) /
                fmax(1, csv_table_number(table, row, "step") - csv_table_number(table, row - 1, "step")));
    return longest_s;
}

static void write_row(CsvWriter *csv, const Batch *batch, const RunRow *row, double horizon_s)
{
    const json_t *summary = batch_summary(batch, row->number), *healthy = batch_summary(batch, 0);
    double n_offered = measured(healthy, "offered_requests", horizon_s);
    double availability = measured(summary, "availability", horizon_s);
    const char *rate = isnan(summary_figure(healthy, "samples_per_s")) ? "steps_per_s" : "samples_per_s";
    /* Requests arrive over the same time whatever the fault, however long the job then takes to end. */
    double serving_s = summary_figure(healthy, "time_s");
    csv_writer_text(csv, row->labels[0]);
    csv_writer_text(csv, row->labels[1]);
    csv_writer_text(csv, summary_string(summary, "verdict"));
    write_metric(csv, summary, "overall_accuracy", "accuracy");
    write_metric(csv, summary, "overall_loss", "loss");
    if (n_offered > 0)
        write_metric(csv, summary, "overall_p99_s", "overall_p99_s");
    else
        csv_writer_number(csv, summary_is_finished(summary) ? longest_step_s(batch_folder(batch, row->number))
                                                            : NAN);
    csv_writer_number(csv, n_offered > 0 ? availability * n_offered / serving_s
                                         : measured(summary, rate, horizon_s));
    csv_writer_number(csv, availability);
    csv_writer_number(csv, summary_is_finished(summary) ? summary_figure(summary, "recovery_time_s") : NAN);
    csv_writer_text(csv, n_offered > 0 ? "request" : g_str_equal(rate, "steps_per_s") ? "step" : "sample");
    csv_writer_number(csv, horizon_s);
    csv_writer_number(csv, row->number);
    csv_writer_end_row(csv);
}

bool profile_table_write(const char *folder, const Batch *batch, const GArray *rows, double horizon_s,
                         GError **error)
{
    g_autofree char *path = folder_add(folder, "profile.csv");
    CsvWriter *csv = csv_writer_new(path,
                                    "fault,severity,verdict,accuracy,loss,latency_s,throughput_per_s,"
                                    "availability,recovery_time_s,unit,horizon_s,run",
                                    error);
    for (guint i = 0; csv && i < rows->len; i++)
        write_row(csv, batch, &g_array_index(rows, RunRow, i), horizon_s);
    return csv && csv_writer_close(csv, error);
}
