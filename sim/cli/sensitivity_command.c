#include "sim/base/csv.h"
#include "sim/base/error.h"
#include "sim/cli/study_options.h"
#include "sim/study/sensitivity/sensitivity.h"

enum { MOST_RUNS = 1000000 };

static bool check(const Scenario *scenario, const SensitivityOptions *options, GError **error)
{
    if (scenario->faults->len)
        return error_bad_input(error, "sensitivity injects its own faults; give it a scenario that has none");
    if (options->n_runs < 1 || options->n_runs > MOST_RUNS)
        return error_bad_input(error, "--runs must be from 1 to %d", MOST_RUNS);
    const char *known[N_ARGUMENTS + 3] = {"send", "receive"};
    memcpy(known + 2, argument_names, N_ARGUMENTS * sizeof *known);
    for (const char *const *name = options->arguments; name && *name; name++)
        if (!g_strv_contains(known, *name))
            return error_unknown(error, "argument", *name, known);
    return job_check(scenario, error);
}

static void print_shares(const CsvTable *table, const char *view)
{
    const char *group = "";
    for (int row = 0; row < table->n_rows; row++) {
        if (!g_str_equal(csv_table_text(table, row, "by"), view) || csv_table_number(table, row, "runs") == 0)
            continue;
        const char *outcome = csv_table_text(table, row, "outcome");
        double percent = 100 * csv_table_number(table, row, "share");
        bool is_first = !g_str_equal(group, csv_table_text(table, row, "group"));
        group = csv_table_text(table, row, "group");
        if (g_str_equal(view, "all"))
            printf("\n  %-14s%5.1f%%  (%.1f to %.1f)", outcome, percent,
                   100 * csv_table_number(table, row, "share_low"),
                   100 * csv_table_number(table, row, "share_high"));
        else if (is_first)
            printf("\n  %-14s%.0f%% %s", group, percent, outcome);
        else
            printf(", %.0f%% %s", percent, outcome);
    }
    putchar('\n');
}

static void print_results(const SensitivityCounts *counts, const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, "shares.csv", NULL);
    g_autoptr(CsvTable) table = csv_table_read(path, error);
    if (!table)
        return;
    printf("%.0f injection points in %d classes took %d runs", counts->n_points, counts->n_classes,
           counts->n_runs);
    if (counts->n_runs < counts->n_points)
        printf(", %.1f%% fewer than one for each point", 100 * (1 - counts->n_runs / counts->n_points));
    printf(".\n\nOutcomes, with 95%% intervals:");
    print_shares(table, "all");
    printf("\nBy argument:");
    print_shares(table, "argument");
    printf("\nResults are in %s: shares.csv (by call site and bit too), runs.csv, and each run in runs/.\n",
           folder);
}

static int run(int argc, char **argv, GError **error)
{
    g_auto(RunOptions) options = {0};
    g_auto(LauncherOptions) launcher = {0};
    g_autofree char *only = NULL;
    int n_runs = 1000;
    gboolean is_uniform = false;
    const GOptionEntry entries[] = {
        {"runs", 0, 0, G_OPTION_ARG_INT, &n_runs,
         "How many runs (default: 1000; at least two for each class)", "N"},
        {"arguments", 0, 0, G_OPTION_ARG_FILENAME, &only,
         "Strike only these: send, receive, count, datatype, op, root, comm, address, peer, tag", "A,B"},
        {"uniform", 0, 0, G_OPTION_ARG_NONE, &is_uniform, "Draw from all points alike, without classes",
         NULL},
        LAUNCHER_ENTRIES(launcher),
        {0}};
    if (!run_options_parse(&options, &sensitivity_command, entries, argc, argv, error))
        return 0;
    g_auto(GStrv) arguments = only ? g_strsplit(only, ",", -1) : NULL;
    SensitivityOptions study = {n_runs, is_uniform, (const char *const *)arguments};
    g_autoptr(Scenario) scenario = scenario_new(&options.request, error);
    g_autoptr(Batch) batch = scenario && check(scenario, &study, error)
                                 ? study_open(&options, &launcher, "sensitivity", error)
                                 : NULL;
    SensitivityCounts counts;
    if (batch && sensitivity_run(scenario, &study, batch, options.out, &counts, error) &&
        study_check_runs(batch, error))
        print_results(&counts, options.out, error);
    return 0;
}

const Command sensitivity_command = {"sensitivity", RUN_ARGUMENTS,
                                     "Find what a flipped bit does in each argument of a program's MPI calls",
                                     "  faultline sensitivity -n 8 --runs 300 -- train-mlp --steps 20\n"
                                     "  faultline sensitivity -n 32 --arguments send,receive -- ./train\n",
                                     run};
