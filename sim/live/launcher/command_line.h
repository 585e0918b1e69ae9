/* The user's mpirun command, changed so that its ranks load the fault library. */
#pragma once

#include "sim/scenario/scenario.h"

/* The variables that the ranks need, as NAME=VALUE. `carry_path` may be NULL. The caller frees the results.
 */
GStrv command_line_variables(const Scenario *scenario, const char *scenario_path, const char *carry_path,
                             double start_s);

GStrv command_line_words(const Scenario *scenario, GStrv variables);
