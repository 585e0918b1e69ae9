/* For the tests of the bundled workloads. */
#pragma once

#include "tests/support/support.h"

#define OPENMPI_WORKLOAD(name) BUILD_DIR "/tests/workloads/" name ".openmpi"

/* Runs `faultline run --no-baseline --out run` with `arguments`, split as a shell would. */
Ran run_workload(const char *arguments);

/* The same for a run that must end well; returns what rank 0 printed. */
char *workload_output(const char *arguments);

/* The number after the last `label` in `text`. */
double last_value(const char *text, const char *label);

/* Every `loss=` of one output is within `tolerance`, relatively, of the other's. */
void assert_same_losses(const char *output, const char *expected, double tolerance);
