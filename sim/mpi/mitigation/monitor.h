/* Watches the job's iterations, and pauses it to validate the cluster and to move ranks. */
#pragma once

#include "sim/base/job_hooks.h"
#include "sim/recovery/mitigation_config.h"

/* After timings_start. It borrows `config`, pauses ranks through `hooks`, and keeps `nodes`, the node of each
 * rank, up to date. */
void monitor_start(const MitigationConfig *config, JobHooks hooks, int *nodes);
