#include "sim/base/csv.h"
#include "sim/base/error.h"
#include "sim/base/units.h"
#include "sim/cli/study_options.h"
#include "sim/diagnosis/score/marks.h"
#include "sim/diagnosis/score/score.h"

#include <math.h>

enum { MOST_RUNS = 100000, MOST_NOISES = 16 };

static bool read_noises(const char *text, double *noises, int *count, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    *count = (int)g_strv_length(parts);
    bool is_valid = *count >= 1 && *count <= MOST_NOISES;
    for (int i = 0; is_valid && i < *count; i++)
        is_valid = number_parse(g_strstrip(parts[i]), &noises[i]) && noises[i] >= 0 && noises[i] <= 1;
    return is_valid ||
           error_bad_input(error, "--noise takes up to %d shares from 0 to 1, such as 0.03,0.1", MOST_NOISES);
}

static void print_mark(const CsvTable *table, Mark mark)
{
    printf("\n%-18s", mark_names[mark]);
    for (int row = 0; g_str_equal(csv_table_text(table, row, "by"), "all"); row++) {
        double score = csv_table_number(table, row, mark_names[mark]);
        if (isnan(score))
            printf("%15s", "-");
        else if (mark >= MARK_DELAY)
            printf("%15.3f", score);
        else
            printf("%14.1f%%", 100 * score);
    }
}

static void print_scores(const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, "scores.csv", NULL);
    g_autoptr(CsvTable) table = csv_table_read(path, error);
    if (!table)
        return;
    printf("%-18s", "");
    for (int row = 0; g_str_equal(csv_table_text(table, row, "by"), "all"); row++)
        printf("%15s", csv_table_text(table, row, "detector"));
    for (Mark mark = 0; mark < N_MARKS; mark++)
        print_mark(table, mark);
    printf(
        "\n\nResults are in %s: scores.csv (by kind, size and noise too), runs.csv, and each run in runs/.\n",
        folder);
}

static int run(int argc, char **argv, GError **error)
{
    g_auto(RunOptions) options = {.job.no_baseline = true};
    g_auto(LauncherOptions) launcher = {0};
    g_autofree char *noise = NULL, *detector = NULL;
    double noises[MOST_NOISES];
    ScoreOptions score = {1, 100, noises};
    const GOptionEntry entries[] = {
        {"runs", 0, 0, G_OPTION_ARG_INT, &score.n_runs, "How many runs (default: 100)", "N"},
        {"seed", 0, 0, G_OPTION_ARG_INT, &score.seed, "Decides the jobs and their faults (default: 1)", "N"},
        {"noise", 0, 0, G_OPTION_ARG_FILENAME, &noise,
         "How much each rank's compute varies from step to step (default: 0.03)", "A,B"},
        {"detector", 0, 0, G_OPTION_ARG_FILENAME, &detector,
         "Also score this command, which gets a folder and prints JSON", "COMMAND"},
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &options.out,
         "Where the results go; runs that are there are not repeated", "DIR"},
        LAUNCHER_ENTRIES(launcher),
        {0}};
    if (!command_parse(&score_command, entries, limit_options_new(&options.job.engine), &argc, &argv,
                       error) ||
        !read_noises(noise ? noise : "0.03", noises, &score.n_noises, error))
        return 0;
    if (argc > 1)
        return error_bad_input(error, "score makes its own scenarios, and takes no '%s'", argv[1]);
    if (score.n_runs < 1 || score.n_runs > MOST_RUNS)
        return error_bad_input(error, "--runs must be from 1 to %d", MOST_RUNS);
    g_auto(GStrv) command = NULL;
    g_autofree char *program = detector && g_shell_parse_argv(detector, NULL, &command, NULL)
                                   ? g_find_program_in_path(command[0])
                                   : NULL;
    if (detector && !program)
        return error_bad_input(error, "--detector: '%s' is no command that can be run", detector);
    score.detector = (const char *const *)command;
    g_autoptr(Batch) batch = study_open(&options, &launcher, "score", error);
    if (batch && score_run(&score, batch, options.out, error))
        print_scores(options.out, error);
    return 0;
}

const Command score_command = {
    "score", "", "Score Faultline's detectors, and your own, on runs with known faults",
    "  faultline score --runs 500 --out results/runs/score\n"
    "  faultline score --runs 500 --out results/runs/score --detector './detect --strict'\n",
    run};
