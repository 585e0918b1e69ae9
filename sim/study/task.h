/* One line of a study's manifest. Tasks may run in any order, at once, on any machine that sees the study's
 * folder, and more than once. */
#pragma once

#include "sim/job/job.h"

/* Under the study's folder: ID.yaml is a scenario, and ID/ its results. */
#define TASK_STORE "store"

/* Makes sure of the results of ids[0]. Each later id is a healthy run that the one before it needs, as its
 * twin or for its compute profile; whichever task comes first runs it. A run that is refused or fails is an
 * outcome. */
bool task_run(const char *study, const char *const *ids, const JobOptions *options, GError **error);

/* False for a run that was interrupted, that the simulator failed in, or that other limits than these
 * stopped. */
bool task_is_done(const char *study, const char *id, const JobOptions *options);

/* The shell command that calls task_run. The caller frees it. */
char *task_command_line(const char *study, const char *const *ids, const JobOptions *options);
