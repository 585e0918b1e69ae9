/* Runs variations of a scenario one at a time, scores them against a goal, and keeps their record. */
#pragma once

#include "sim/study/goal.h"
#include "sim/study/runs_table.h"

typedef struct {
    const ScenarioRequest *request;
    Batch *batch;
    Goal *goal;
    GArray *rows; /* of RunRow: each distinct run but the healthy one */
    void (*show_progress)(int n_runs, int budget);
    int budget;
    GError *error; /* once it is set, nothing more runs */
} Trials;

typedef struct {
    Score score;
    int number; /* in the batch; -1 after an error */
} Trial;

/* Runs `scenario` without faults, to calibrate the goal. Returns the time that it takes; NAN after an error.
 */
double trials_begin(Trials *trials, const Scenario *scenario, double horizon_s);

/* Either list may be NULL. A run that has been made before costs nothing. */
Trial trials_run(Trials *trials, const char *const *faults, const char *const *settings);

/* Writes runs.csv, search.json from `finding` and the trial's figures and, if a trial was `chosen`,
 * minimal.yaml. */
bool trials_write(const Trials *trials, const char *folder, json_t *finding, const Trial *chosen,
                  GError **error);
