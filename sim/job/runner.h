/* One run, healthy or faulty, from attempt to attempt. */
#pragma once

#include "sim/job/engine_process.h"
#include "sim/job/results.h"

typedef struct Runner Runner;

/* Saves the scenario in `folder` and starts the first attempt. With measured compute, the scenario's profile
 * is a path from `folder`, and each attempt extends it. Borrows `scenario` and `options`. */
Runner *runner_start(const Scenario *scenario, const char *folder, const EngineOptions *options,
                     GError **error);

/* NULL once the last attempt is over. */
const EngineProcess *runner_engine(const Runner *runner);
const Results *runner_results(const Runner *runner);

/* Does what is due without blocking. False if the run cannot go on: it was refused, or the simulator failed.
 */
bool runner_serve(Runner *runner, GError **error);

/* Stops the run if it is not over, frees `runner`, and returns what results_finish does. */
json_t *runner_finish(Runner *runner, GError **error);
