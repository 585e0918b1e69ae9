/* Runs a scenario and its healthy twin, and leaves the results in a folder. */
#pragma once

#include "sim/job/engine_process.h"
#include "sim/scenario/scenario.h"

#include <jansson.h>

#define JOB_TWIN "baseline"
#define JOB_PROFILE "compute.profile"

typedef struct {
    bool is_twin;
    double time_s, step; /* the step is NAN before the first */
    double wall_s;
} JobProgress;

typedef struct {
    EngineOptions engine;
    bool no_baseline;
    const char *twin_folder; /* a twin that has run already, to compare with; may be NULL */
    void (*show_progress)(
        const JobProgress *progress); /* called often, and with NULL at the end; may be NULL */
} JobOptions;

/* The scenario without its faults. It borrows everything, so it is not freed. */
Scenario job_healthy_twin(const Scenario *scenario);

/* Refuses a program that the simulator cannot run. */
bool job_check(const Scenario *scenario, GError **error);

/* Returns the summary, also of a run that interrupt_signal() cut short. A run that is refused, or in which
 * the simulator fails, sets `error` but still leaves its summary.json. */
json_t *job_run(const Scenario *scenario, const char *folder, const JobOptions *options, GError **error);
