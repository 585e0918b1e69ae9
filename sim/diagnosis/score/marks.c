#include "sim/diagnosis/score/marks.h"

#include "sim/base/csv.h"
#include "sim/job/summary.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#define LEAST_SLOWDOWN 1.15

const char *const mark_names[N_MARKS] = {"false_alarms", "precision",    "recall",        "slowdown_accuracy",
                                         "first_right",  "kind_right",   "both_in_three", "all_right",
                                         "delay_s",      "start_error_s"};

static CsvTable *read_table(const char *folder, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return csv_table_read(path, error);
}

static void measure_steps(const CsvTable *steps, Truth *truth)
{
    g_autofree double *times_s = g_new(double, steps->n_rows);
    size_t n_before = 0, count = 0;
    for (int row = 1; row < steps->n_rows; row++) {
        times_s[count++] = csv_table_number(steps, row, "step_time_s");
        n_before += !(csv_table_number(steps, row, "time_s") > truth->start_s);
    }
    double before_s = gsl_stats_mean(times_s, 1, n_before);
    truth->variation = n_before > 1 ? gsl_stats_sd(times_s, 1, n_before) / before_s : NAN;
    truth->slowdown =
        count > n_before ? gsl_stats_mean(times_s + n_before, 1, count - n_before) / before_s : NAN;
}

bool truth_read(const char *folder, bool is_finished, Truth *truth, GError **error)
{
    g_autoptr(CsvTable) faults = read_table(folder, "faults.csv", error);
    g_autoptr(CsvTable) steps = faults ? read_table(folder, "throughput.csv", error) : NULL;
    if (!steps)
        return false;
    *truth = (Truth){.start_s = NAN};
    for (int pass = 0; pass < 2; pass++) {
        for (int row = 0; row < MIN(faults->n_rows, MOST_TRUE_FAULTS); row++) {
            bool has_hit = csv_table_number(faults, row, "hits") > 0;
            if (has_hit == pass)
                continue;
            truth->kinds[truth->n_started] = g_intern_string(csv_table_text(faults, row, "kind"));
            truth->targets[truth->n_started++] = g_intern_string(csv_table_text(faults, row, "target"));
            truth->n_faults += has_hit;
            truth->start_s = fmin(truth->start_s, csv_table_number(faults, row, "start_s"));
        }
    }
    measure_steps(steps, truth);
    truth->slowdown = is_finished ? truth->slowdown : NAN;
    return true;
}

static bool names(const json_t *suspects, size_t place, const char *target)
{
    return target && g_str_equal(summary_string(json_array_get(suspects, place), "target"), target);
}

static bool is_in_first_three(const json_t *suspects, const char *target)
{
    return names(suspects, 0, target) || names(suspects, 1, target) || names(suspects, 2, target);
}

static void mark_names_given(const Truth *truth, const json_t *suspects, double marks[N_MARKS])
{
    if (truth->n_faults == 1 && truth->n_started == 1) {
        const char *kind =
            g_str_equal(truth->kinds[0], "skip-collective") ? "mismatched-collective" : truth->kinds[0];
        marks[MARK_FIRST_RIGHT] = names(suspects, 0, truth->targets[0]);
        marks[MARK_KIND_RIGHT] = g_str_equal(summary_string(json_array_get(suspects, 0), "kind"), kind);
    }
    if (truth->n_faults == 2)
        marks[MARK_BOTH_IN_THREE] =
            is_in_first_three(suspects, truth->targets[0]) && is_in_first_three(suspects, truth->targets[1]);
    size_t n_right = 0;
    for (size_t i = 0; i < json_array_size(suspects); i++)
        n_right += names(suspects, i, truth->targets[0]) || names(suspects, i, truth->targets[1]);
    if (json_array_size(suspects))
        marks[MARK_ALL_RIGHT] = n_right == json_array_size(suspects);
}

void marks_give(const Truth *truth, const json_t *suspects, bool names_targets, double marks[N_MARKS])
{
    for (int i = 0; i < N_MARKS; i++)
        marks[i] = NAN;
    bool is_alarmed = json_array_size(suspects) > 0, is_healthy = truth->n_started == 0;
    if (is_healthy)
        marks[MARK_FALSE_ALARM] = is_alarmed;
    if (is_alarmed)
        marks[MARK_PRECISION] = !is_healthy;
    if (truth->n_faults)
        marks[MARK_RECALL] = is_alarmed;
    if (is_healthy || (truth->n_faults && truth->slowdown >= LEAST_SLOWDOWN))
        marks[MARK_SLOWDOWN_ACCURACY] = is_alarmed != is_healthy;
    if (names_targets)
        mark_names_given(truth, suspects, marks);
    if (!is_alarmed || truth->n_started != 1)
        return;
    const json_t *first = json_array_get(suspects, 0);
    marks[MARK_DELAY] = summary_figure(first, "detected_s") - truth->start_s;
    marks[MARK_START_ERROR] = fabs(summary_figure(first, "start_s") - truth->start_s);
}
