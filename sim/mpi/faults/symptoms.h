/* Looks at the results of collectives: for the first NaN, for replicas that differ, and to compare the last
 * results with the twin's. */
#pragma once

#include "sim/mpi/messages/interceptor.h"

#include <jansson.h>

/* Without this, the rest does nothing. `saved` is from the last attempt's symptoms_conclude, or NULL. */
void symptoms_start(const json_t *saved);

void symptoms_inspect(const Request *request, Meeting *meeting, const Operand *output);
void symptoms_reach_step(int step);

/* Records the figures. The caller owns what it returns. */
json_t *symptoms_conclude(void);
