#include "sim/diagnosis/score/score.h"

#include "sim/base/csv.h"
#include "sim/base/error.h"
#include "sim/base/units.h"
#include "sim/detection/median.h"
#include "sim/diagnosis/score/answers.h"
#include "sim/diagnosis/score/cases.h"
#include "sim/diagnosis/score/marks.h"
#include "sim/job/folder.h"
#include "sim/job/interrupt.h"
#include "sim/job/summary.h"
#include "sim/study/measure.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

typedef enum { BY_ALL, BY_KIND, BY_RANKS, BY_NOISE, N_VIEWS } View;

typedef struct {
    int number; /* in the batch */
    CaseShape shape;
    Truth truth;
    const char *groups[N_VIEWS], *first_target[N_DETECTORS], *first_kind[N_DETECTORS]; /* interned */
    double marks[N_DETECTORS][N_MARKS];
} Case;

typedef struct {
    Case *cases;
    int n_cases, n_detectors;
} Sheet;

static bool mark_case(Case *item, const Batch *batch, const char *const *command, GError **error)
{
    const char *folder = batch_folder(batch, item->number);
    const json_t *summary = batch_summary(batch, item->number);
    if (!measure_is_valid(summary))
        return error_simulator(error, "%s did not run: %s", folder, summary_string(summary, "reason"));
    const Truth *truth = &item->truth;
    g_autoptr(json_t) answers = truth_read(folder, summary_is_finished(summary), &item->truth, error)
                                    ? answers_collect(folder, command, error)
                                    : NULL;
    if (!answers)
        return false;
    item->groups[BY_ALL] = "all";
    item->groups[BY_KIND] = truth->n_started == 1 ? truth->kinds[0] : truth->n_started ? "two" : "healthy";
    item->groups[BY_RANKS] = g_intern_string(number_format(item->shape.n_ranks).text);
    item->groups[BY_NOISE] = g_intern_string(number_format(item->shape.noise).text);
    for (size_t i = 0; i < json_array_size(answers); i++) {
        const json_t *suspects = json_array_get(answers, i), *first = json_array_get(suspects, 0);
        marks_give(truth, suspects, i >= DETECTOR_DIAGNOSE, item->marks[i]);
        item->first_target[i] = g_intern_string(summary_string(first, "target"));
        item->first_kind[i] = g_intern_string(summary_string(first, "kind"));
    }
    return true;
}

static CsvWriter *open_table(const char *folder, const char *name, const char *first_columns,
                             const char *suffix, GError **error)
{
    g_autoptr(GString) header = g_string_new(first_columns);
    for (int mark = 0; mark < N_MARKS; mark++) {
        g_string_append_printf(header, ",%s", mark_names[mark]);
        if (suffix)
            g_string_append_printf(header, ",%s%s", mark_names[mark], suffix);
    }
    g_autofree char *path = folder_add(folder, name);
    return csv_writer_new(path, header->str, error);
}

static void write_run(CsvWriter *csv, const Case *item, int detector)
{
    const Truth *truth = &item->truth;
    const double numbers[] = {item->number, item->shape.n_ranks, item->shape.noise, truth->variation,
                              truth->slowdown};
    const char *texts[] = {item->shape.layout,
                           item->shape.stack,
                           truth->kinds[0],
                           truth->targets[0],
                           truth->kinds[1],
                           truth->targets[1],
                           detector_name(detector),
                           item->first_kind[detector],
                           item->first_target[detector]};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        csv_writer_number(csv, numbers[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        csv_writer_text(csv, texts[i] ? texts[i] : "");
    for (int mark = 0; mark < N_MARKS; mark++)
        csv_writer_number(csv, item->marks[detector][mark]);
    csv_writer_end_row(csv);
}

static bool write_runs(const Sheet *sheet, const char *folder, GError **error)
{
    CsvWriter *csv = open_table(
        folder, "runs.csv",
        "run,ranks,noise,step_variation,slowdown,layout,stack,kind,target,second_kind,second_target,"
        "detector,suspect_kind,suspect",
        NULL, error);
    for (int i = 0; csv && i < sheet->n_cases * sheet->n_detectors; i++)
        write_run(csv, &sheet->cases[i / sheet->n_detectors], i % sheet->n_detectors);
    return csv && csv_writer_close(csv, error);
}

static void write_score(CsvWriter *csv, const Sheet *sheet, int detector, View view, const char *group)
{
    static const char *const view_names[N_VIEWS] = {"all", "kind", "ranks", "noise"};
    csv_writer_text(csv, detector_name(detector));
    csv_writer_text(csv, view_names[view]);
    csv_writer_text(csv, group);
    g_autofree double *values = g_new(double, sheet->n_cases);
    for (int mark = 0; mark < N_MARKS; mark++) {
        int count = 0;
        for (const Case *item = sheet->cases; item < sheet->cases + sheet->n_cases; item++)
            if (g_str_equal(item->groups[view], group) && !isnan(item->marks[detector][mark]))
                values[count++] = item->marks[detector][mark];
        double score =
            mark >= MARK_DELAY || !count ? median_of(values, count) : gsl_stats_mean(values, 1, count);
        csv_writer_number(csv, round(score * 1e4) / 1e4);
        csv_writer_number(csv, count);
    }
    csv_writer_end_row(csv);
}

static bool write_scores(const Sheet *sheet, const char *folder, GError **error)
{
    CsvWriter *csv = open_table(folder, "scores.csv", "detector,by,group", "_n", error);
    for (View view = BY_ALL; csv && view < N_VIEWS; view++) {
        g_autoptr(GHashTable) written = g_hash_table_new(g_str_hash, g_str_equal);
        for (const Case *item = sheet->cases; item < sheet->cases + sheet->n_cases; item++) {
            bool is_new = g_hash_table_add(written, (void *)item->groups[view]);
            for (int detector = 0; is_new && detector < sheet->n_detectors; detector++)
                write_score(csv, sheet, detector, view, item->groups[view]);
        }
    }
    return csv && csv_writer_close(csv, error);
}

bool score_run(const ScoreOptions *options, Batch *batch, const char *folder, GError **error)
{
    g_autofree Case *cases = g_new0(Case, options->n_runs);
    for (int i = 0; i < options->n_runs; i++) {
        g_autoptr(Scenario) scenario =
            case_new(options->seed, i, options->noises[i / 10 % options->n_noises], &cases[i].shape, error);
        cases[i].number = scenario ? batch_add(batch, scenario, error) : -1;
        if (cases[i].number < 0)
            return false;
    }
    if (!batch_run(batch, error))
        return false;
    for (int i = 0; i < options->n_runs; i++) {
        if (interrupt_signal()) {
            g_set_error(error, FAULTLINE_ERROR, 128 + interrupt_signal(),
                        "interrupted; the runs are kept in %s", folder);
            return false;
        }
        if (!mark_case(&cases[i], batch, options->detector, error))
            return false;
    }
    Sheet sheet = {cases, options->n_runs, options->detector ? N_DETECTORS : DETECTOR_USER};
    return write_runs(&sheet, folder, error) && write_scores(&sheet, folder, error);
}
