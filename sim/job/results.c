#include "sim/job/results.h"

#include "sim/base/error.h"
#include "sim/job/folder.h"
#include "sim/job/metrics.h"
#include "sim/job/summary.h"
#include "sim/job/timeline.h"

#include <errno.h>
#include <math.h>
#include <string.h>

static const char *const ending_names[] = {
    [ENDING_FINISHED] = "finished", [ENDING_HUNG] = "hung",       [ENDING_CRASHED] = "crashed",
    [ENDING_ABORTED] = "aborted",   [ENDING_REFUSED] = "refused", [ENDING_FAILED] = "simulator-failed",
};

struct Results {
    const Scenario *scenario;
    char *folder;
    FILE *output;
    GHashTable *tables; /* name -> CsvWriter */
    Metrics *metrics;
    FaultLog *faults;
    Timeline timeline;
    StepEnd announced; /* a step whose line is next */
    bool is_announced;
    double time_s;
    json_t *figures;
    GError *error; /* the first */
};

static GError **first_error(Results *results)
{
    return results->error ? NULL : &results->error;
}

static CsvWriter *open_table(Results *results, const char *name, const char *header)
{
    g_autofree char *file_name = g_strconcat(name, ".csv", NULL);
    g_autofree char *path = folder_add(results->folder, file_name);
    CsvWriter *csv = csv_writer_new(path, header, first_error(results));
    if (csv)
        g_hash_table_insert(results->tables, g_strdup(name), csv);
    return csv;
}

static void note_output_error(Results *results)
{
    error_simulator(first_error(results), "cannot write %s/stdout.log: %s", results->folder,
                    g_strerror(errno));
}

Results *results_new(const char *folder, const Scenario *scenario, GError **error)
{
    Results *results = g_new(Results, 1);
    g_autofree char *output_path = folder_add(folder, "stdout.log");
    *results = (Results){scenario,
                         g_strdup(folder),
                         fopen(output_path, "we"),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                         .faults = fault_log_new(folder),
                         .figures = json_object()};
    if (!results->output)
        note_output_error(results);
    results->metrics = metrics_new(scenario, open_table(results, "convergence", CONVERGENCE_COLUMNS));
    CsvWriter *throughput =
        open_table(results, "throughput", "time_s,attempt,step,step_time_s,samples_per_s,comm_bytes_per_s");
    CsvWriter *recovery = open_table(results, "recovery", RECOVERY_COLUMNS);
    timeline_init(&results->timeline, throughput, recovery, results->faults);
    if (!results->error)
        return results;
    results_finish(results, error);
    return NULL;
}

void results_begin_attempt(Results *results)
{
    results->timeline.attempt++;
    json_object_del(results->figures, "ending");
    json_object_del(results->figures, "reason");
    json_object_del(results->figures, "culprit");
}

static void take_line(Results *results, const Record *line)
{
    Timeline *timeline = &results->timeline;
    fprintf(results->output, "[%.6f rank %d%s] %s\n", line->time_s, line->index,
            line->values[0] != 0 ? " stderr" : "", line->text);
    int n_values = metrics_read_line(results->metrics, line, timeline->attempt, timeline->steps.current);
    if (!results->is_announced)
        return;
    results->is_announced = false;
    results->announced.rank = line->index;
    if (timeline->steps.may_go_back && n_values == 0 && steps_tells_where_it_resumes(line->text))
        timeline_resume_at(timeline, &results->announced);
    else
        timeline_step(timeline, &results->announced, metrics_samples(results->metrics));
}

static void take_step(Results *results, const Record *step)
{
    results->announced = (StepEnd){step->time_s, step->index, .sent_bytes = step->values[0],
                                   .is_inferred = step->values[1] != 0};
    results->is_announced = !results->announced.is_inferred;
    if (results->announced.is_inferred)
        timeline_step(&results->timeline, &results->announced, metrics_samples(results->metrics));
}

static void write_fields(CsvWriter *csv, const char *tab_separated)
{
    g_autofree char *copy = g_strdup(tab_separated);
    for (char *rest = copy; rest;)
        csv_writer_text(csv, strsep(&rest, "\t"));
    csv_writer_end_row(csv);
}

static void take_columns(Results *results, const Record *columns)
{
    CsvWriter *csv = g_hash_table_contains(results->tables, columns->name)
                         ? NULL
                         : open_table(results, columns->name, NULL);
    if (!csv)
        return;
    csv_writer_text(csv, "time_s");
    csv_writer_text(csv, "attempt");
    write_fields(csv, columns->text);
}

static void take_row(Results *results, const Record *row)
{
    CsvWriter *csv = g_hash_table_lookup(results->tables, row->name);
    if (!csv) {
        error_simulator(first_error(results), "a row of the table '%s' came before its columns", row->name);
        return;
    }
    csv_writer_number(csv, row->time_s);
    csv_writer_number(csv, results->timeline.attempt);
    write_fields(csv, row->text);
}

static void take_figure(Results *results, const Record *figure)
{
    if (g_str_equal(figure->name, "checkpoint_s"))
        timeline_checkpoint(&results->timeline, figure->values[0]);
    if (figure->text && *figure->text)
        summary_set_string(results->figures, figure->name, figure->text);
    else
        summary_set_figure(results->figures, figure->name,
                           json_number_value(json_object_get(results->figures, figure->name)) +
                               figure->values[0]);
}

static void take_end(Results *results, const Record *end)
{
    timeline_end_attempt(&results->timeline, end);
    results->time_s = end->time_s;
    summary_set_string(results->figures, "ending", ending_names[end->index]);
    if (end->index == ENDING_FINISHED)
        return;
    summary_set_string(results->figures, "culprit", end->target ? end->target : "");
    summary_set_string(results->figures, "reason", end->text ? end->text : "");
}

void results_take(Results *results, const Record *record)
{
    results->time_s = fmax(results->time_s, record->time_s);
    switch (record->kind) {
    case RECORD_START:
        timeline_start(&results->timeline, record->time_s);
        break;
    case RECORD_LINE:
        take_line(results, record);
        break;
    case RECORD_STEP:
        take_step(results, record);
        break;
    case RECORD_EVENT:
        timeline_event(&results->timeline, record);
        break;
    case RECORD_FAULT_START:
    case RECORD_FAULT_END:
    case RECORD_FAULT_HITS:
        fault_log_take(results->faults, record);
        break;
    case RECORD_COLUMNS:
        take_columns(results, record);
        break;
    case RECORD_ROW:
        take_row(results, record);
        break;
    case RECORD_FIGURE:
        take_figure(results, record);
        break;
    case RECORD_ATTEMPT_END:
        take_end(results, record);
        results_begin_attempt(results);
        break;
    case RECORD_END:
        take_end(results, record);
        break;
    case RECORD_PROGRESS:
    case RECORD_CARRY:
        break;
    }
}

static void flush_table(void *name G_GNUC_UNUSED, void *csv, void *results)
{
    csv_writer_flush(csv, first_error(results));
}

bool results_flush(Results *results, GError **error)
{
    g_hash_table_foreach(results->tables, flush_table, results);
    fault_log_flush(results->faults, first_error(results));
    if (results->output && (fflush(results->output) != 0 || ferror(results->output)))
        note_output_error(results);
    if (results->error)
        g_propagate_error(error, g_error_copy(results->error));
    return !results->error;
}

double results_time_s(const Results *results)
{
    return results->time_s;
}

double results_step(const Results *results)
{
    return results->timeline.steps.current;
}

static json_t *summarise(Results *results)
{
    json_t *summary = summary_new();
    summary_set_string(summary, "ending", "interrupted");
    json_object_update(summary, results->figures);
    summary_set_figure(summary, "time_s", results->time_s);
    timeline_summarise(&results->timeline, results->time_s, summary);
    double steps_per_s = summary_figure(summary, "steps") / results->time_s;
    summary_set_figure(summary, "steps_per_s", steps_per_s);
    summary_set_figure(summary, "samples_per_s", steps_per_s * metrics_samples(results->metrics));
    metrics_summarise(results->metrics, summary);
    fault_log_summarise(results->faults, results->scenario, summary);
    double communication_s = summary_figure(summary, "communication_s");
    summary_set_figure(summary, "communication_share",
                       communication_s / (communication_s + summary_figure(summary, "compute_s")));

    if (summary_figure(summary, "payload_skipped") > 0)
        metrics_keep_only_timings(results->folder, summary, first_error(results));
    return summary;
}

static void close_table(void *name G_GNUC_UNUSED, void *csv, void *results)
{
    csv_writer_close(csv, first_error(results));
}

json_t *results_finish(Results *results, GError **error)
{
    timeline_finish(&results->timeline, results->time_s);
    results_flush(results, NULL);
    g_hash_table_foreach(results->tables, close_table, results);
    fault_log_write_replay(results->faults, results->scenario, results->folder, first_error(results));
    g_autoptr(json_t) summary = summarise(results);
    bool is_written = !results->error;
    if (!is_written)
        g_propagate_error(error, results->error);
    if (results->output)
        fclose(results->output);
    timeline_clear(&results->timeline);
    metrics_free(results->metrics);
    fault_log_free(results->faults);
    g_hash_table_unref(results->tables);
    json_decref(results->figures);
    g_free(results->folder);
    g_free(results);
    return is_written ? g_steal_pointer(&summary) : NULL;
}
