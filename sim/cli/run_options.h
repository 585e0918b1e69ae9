/* The options that every command which runs a scenario shares. */
#pragma once

#include "sim/cli/command.h"
#include "sim/job/job.h"

#define RUN_ARGUMENTS "[SCENARIO.yaml] [-- PROGRAM ARGS...]"

typedef struct {
    ScenarioRequest request;
    JobOptions job;
    char *out; /* NULL until given or chosen */
} RunOptions;

/* Reads run's options, and the command's own `entries`, which may be NULL. `options` starts zeroed. */
bool run_options_parse(RunOptions *options, const Command *command, const GOptionEntry *entries, int argc,
                       char **argv, GError **error);

/* The limits on wall time and memory alone, which it first sets to their defaults. */
GOptionGroup *limit_options_new(EngineOptions *options);

void run_options_clear(RunOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunOptions, run_options_clear)

/* Without --out, makes a new folder whose name ends with `label`. */
bool run_options_choose_folder(RunOptions *options, const char *label, GError **error);

/* All of `faultline run` after the parsing: the job, its report and its account. Returns the exit status. */
int run_and_report(RunOptions *options, GError **error);
