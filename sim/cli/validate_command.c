#include "sim/base/error.h"
#include "sim/calibration/accuracy.h"
#include "sim/calibration/figure.h"
#include "sim/calibration/predict.h"
#include "sim/cli/command.h"
#include "sim/job/folder.h"
#include "sim/job/interrupt.h"
#include "sim/scenario/scenario.h"

#include <jansson.h>
#include <stdio.h>

static bool write_results(const GPtrArray *series, const char *folder, GError **error)
{
    g_autofree char *csv = folder_add(folder, "validation.csv");
    g_autofree char *figure =
        accuracy_write_csv(series, csv, error) ? figure_of_accuracy(series, error) : NULL;
    return figure && folder_write(folder, "validation.svg", figure, error);
}

static void print_json(const Measurements *measurements)
{
    Accuracy accuracy = accuracy_of((TimingSeries **)measurements->series->pdata, measurements->series->len);
    json_auto_t *result = json_pack("{si sf sf sf si}", "points", accuracy.n_points, "median_error",
                                    accuracy.median, "p90_error", accuracy.p90, "worst_error", accuracy.worst,
                                    "left_out", (int)measurements->notes->len);
    json_dumpf(result, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    putchar('\n');
}

static void print_results(const Measurements *measurements, const char *folder, bool as_json)
{
    g_autofree char *notes = measurements_notes(measurements);
    g_autofree char *table = accuracy_table(measurements->series);
    fputs(notes, stderr);
    if (as_json)
        print_json(measurements);
    else
        printf("%s\nEvery point is in %s/validation.csv, and drawn in validation.svg.\n", table, folder);
}

static int run(int argc, char **argv, GError **error)
{
    g_autofree char *platform = NULL;
    g_autofree char *out = NULL;
    g_auto(GStrv) settings = NULL;
    gboolean as_json = false;
    const GOptionEntry entries[] = {
        {"platform", 0, 0, G_OPTION_ARG_FILENAME, &platform, "The platform to check", "NAME|FILE"},
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &settings, "Change one of its keys", "dotted.key=value"},
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &out,
         "Folder for the CSV and the plot (default: a new one in results/runs)", "DIR"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print the overall errors as JSON, in place of the table",
         NULL},
        {0}};
    if (!command_parse(&validate_command, entries, NULL, &argc, &argv, error))
        return 0;
    if (!platform || argc < 2)
        return error_bad_input(error,
                               "validate needs --platform NAME|FILE and at least one file of measurements");
    g_autoptr(Scenario) checked = scenario_load_platform(platform, (const char *const *)settings, error);
    g_autoptr(Measurements) measurements =
        checked ? measurements_read((const char *const *)argv + 1, error) : NULL;
    g_autoptr(Folder) claim = measurements && out ? folder_resume(out, error) : NULL;
    interrupt_catch();
    if (!measurements || (out && !claim) || !predict_points(platform, settings, measurements->series, error))
        return 0;
    if (claim ? !folder_clear(claim, error) : !(out = folder_make_default("validate", error)))
        return 0;
    if (write_results(measurements->series, out, error))
        print_results(measurements, out, as_json);
    return 0;
}

const Command validate_command = {
    "validate",
    "--platform NAME|FILE [--json] [--out DIR] [--set dotted.key=value]... FILE[@NODESxRANKS_PER_NODE]...",
    "Simulate each measured point of a benchmark, and show the error",
    "  faultline validate --platform mine.yaml osu_allreduce_8.txt@8x4 osu_allreduce_32.txt@32x4\n"
    "  faultline validate --platform gpus.yaml --set collectives.allreduce=tree --json all_reduce_perf.log\n",
    run};
