/* Many runs in one folder. Each is named after all that decides it, so equal runs, and healthy twins above
 * all, run once, and a study that is started again goes on where it was. */
#pragma once

#include "sim/job/job.h"
#include "sim/study/launcher.h"

typedef struct Batch Batch;

typedef struct {
    JobOptions job; /* a limit that is not set gets a default */
    LauncherOptions launcher;
    void (*show_progress)(int n_done, int n_runs); /* last with n_runs 0; may be NULL */
} BatchOptions;

Batch *batch_open(const char *folder, const BatchOptions *options, GError **error);
void batch_free(Batch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Batch, batch_free)

/* Returns the run's number, which is an earlier one for an equal scenario, or -1. Its results will be in
 * runs/NUMBER. Keeps nothing of `scenario`. */
int batch_add(Batch *batch, const Scenario *scenario, GError **error);
int batch_count(const Batch *batch);

/* Runs what has been added and has no results yet. Being interrupted is an error. */
bool batch_run(Batch *batch, GError **error);

/* After batch_run; both are borrowed. */
const json_t *batch_summary(const Batch *batch, int number);
const char *batch_folder(const Batch *batch, int number);
