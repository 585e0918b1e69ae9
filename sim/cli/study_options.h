/* What the commands that run many scenarios share. */
#pragma once

#include "sim/cli/run_options.h"
#include "sim/study/batch.h"

/* For a table of options: -j, --ssh, --slurm and --sbatch, into a zeroed LauncherOptions. */
#define LAUNCHER_ENTRIES(launcher)                                                                           \
    {"jobs", 'j', 0, G_OPTION_ARG_INT, &(launcher).n_jobs, "Runs at once (default: one on each core)", "N"}, \
        {"ssh",                                                                                              \
         0,                                                                                                  \
         0,                                                                                                  \
         G_OPTION_ARG_FILENAME,                                                                              \
         &(launcher).ssh,                                                                                    \
         "Run on these machines, which must see the same files",                                             \
         "HOST,..."},                                                                                        \
        {"slurm",                                                                                            \
         0,                                                                                                  \
         0,                                                                                                  \
         G_OPTION_ARG_NONE,                                                                                  \
         &(launcher).slurm,                                                                                  \
         "Submit the runs as a Slurm job array, and wait for it",                                            \
         NULL},                                                                                              \
    {                                                                                                        \
        "sbatch", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(launcher).sbatch, "Pass an option to sbatch",         \
            "OPTION"                                                                                         \
    }

void launcher_options_clear(LauncherOptions *launcher);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LauncherOptions, launcher_options_clear)

/* Opens --out, or a new folder named after `label`, for runs that show a progress bar. Borrows `launcher`;
 * with NULL there, the caller runs one at a time and shows the progress. */
Batch *study_open(RunOptions *options, const LauncherOptions *launcher, const char *label, GError **error);

/* A bar on a terminal; elsewhere, a line now and then. With `n_runs` 0 it clears the bar. */
void study_show_progress(int n_done, int n_runs);

/* NAN if `text` is NULL. */
bool study_read_horizon(const char *text, double *horizon_s, GError **error);

/* Warns of runs that say nothing about the job or that a limit stopped. False if no run says anything. */
bool study_check_runs(const Batch *batch, GError **error);
