#include "sim/base/csv.h"
#include "sim/base/units.h"
#include "sim/cli/study_options.h"
#include "sim/job/verdict.h"
#include "sim/report/report.h"
#include "sim/study/sweep.h"

#include <math.h>

enum { MOST_POINTS_PRINTED = 40 };

static void print_mean(const CsvTable *table, int row, const char *name)
{
    g_autofree char *mean_column = g_strconcat(name, "_mean", NULL);
    g_autofree char *high_column = g_strconcat(name, "_high", NULL);
    double mean = csv_table_number(table, row, mean_column),
           margin = csv_table_number(table, row, high_column) - mean;
    g_autofree char *text = isnan(mean)  ? g_strdup("-")
                            : margin > 0 ? g_strdup_printf("%.4g +-%.2g", mean, margin)
                                         : g_strdup_printf("%.4g", mean);
    printf("%-18s", text);
}

static void print_summary(const Grid *grid, const CsvTable *table)
{
    static const char *const measures[] = {"time_s", "slowdown", "goodput"};
    for (size_t i = 0; i < G_N_ELEMENTS(measures); i++)
        printf("%-18s", measures[i]);
    puts("runs");
    bool is_any_unfinished = false;
    for (int row = 0; row < MIN(table->n_rows, MOST_POINTS_PRINTED); row++) {
        for (size_t i = 0; i < G_N_ELEMENTS(measures); i++)
            print_mean(table, row, measures[i]);
        for (char **key = grid->keys; *key; key++)
            printf("%s=%s%s ", *key, csv_table_text(table, row, *key), key[1] ? "" : ":");
        int n_printed = 0;
        for (const char *const *verdict = verdict_names; *verdict; verdict++)
            if (csv_table_number(table, row, *verdict) > 0)
                printf("%s%s %s", n_printed++ ? ", " : "", csv_table_text(table, row, *verdict), *verdict);
        putchar('\n');
        is_any_unfinished |= csv_table_number(table, row, "finished") < csv_table_number(table, row, "runs");
    }
    if (table->n_rows > MOST_POINTS_PRINTED)
        printf("... and %d more\n", table->n_rows - MOST_POINTS_PRINTED);
    g_autofree char *horizon = quantity_describe(QUANTITY_TIME, csv_table_number(table, 0, "horizon_s"));
    if (is_any_unfinished)
        printf("\nJobs that did not end count as standing still until %s (--horizon).\n", horizon);
}

static bool check_programs(const Grid *grid, GError **error)
{
    const char *checked = "";
    for (guint i = 0; i < grid->points->len; i++) {
        const Scenario *scenario = ((GridPoint *)grid->points->pdata[i])->scenario;
        if (!g_str_equal(scenario->program[0], checked) && !job_check(scenario, error))
            return false;
        checked = scenario->program[0];
    }
    return true;
}

static int run(int argc, char **argv, GError **error)
{
    g_auto(RunOptions) options = {0};
    g_auto(LauncherOptions) launcher = {0};
    g_auto(GStrv) varied = NULL;
    g_autofree char *horizon = NULL;
    int n_seeds = 1;
    const GOptionEntry entries[] = {
        {"vary", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &varied, "Run with each of these values",
         "dotted.key=a,b,c"},
        {"seeds", 0, 0, G_OPTION_ARG_INT, &n_seeds, "Run each combination with this many seeds", "N"},
        {"horizon", 0, 0, G_OPTION_ARG_FILENAME, &horizon, "The time up to which an unfinished job counts",
         "TIME"},
        LAUNCHER_ENTRIES(launcher),
        {0}};
    double horizon_s;
    if (!run_options_parse(&options, &sweep_command, entries, argc, argv, error) ||
        !study_read_horizon(horizon, &horizon_s, error))
        return 0;
    g_autoptr(Grid) grid = grid_new(&options.request, (const char *const *)varied, n_seeds, error);
    g_autoptr(Batch) batch =
        grid && check_programs(grid, error) ? study_open(&options, &launcher, "sweep", error) : NULL;
    if (!batch || !sweep_run(grid, batch, options.out, horizon_s, error) || !study_check_runs(batch, error))
        return 0;
    g_autofree char *path = g_build_filename(options.out, "summary.csv", NULL);
    g_autoptr(CsvTable) table = csv_table_read(path, error);
    if (table && report_write(options.out, error)) {
        print_summary(grid, table);
        printf("\nResults are in %s: report.html, runs.csv, summary.csv, and each run in runs/.\n",
               options.out);
    }
    return 0;
}

const Command sweep_command = {
    "sweep", RUN_ARGUMENTS, "Run a scenario over a grid of values and seeds",
    "  faultline sweep outage.yaml --vary faults.0.for=1s,5s,20s --vary transport.stack=ucx,nccl\n"
    "  faultline sweep crashes.yaml --seeds 100 -j 8 --out results/crashes    (again, to resume)\n"
    "  faultline sweep crashes.yaml --seeds 5000 --slurm --sbatch=--partition=short\n",
    run};
