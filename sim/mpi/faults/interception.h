/* Shows the program's calls to the faults, and does to them what the faults ask. */
#pragma once

#include "fault-models/injector.h"

/* Once the ranks exist. Installs nothing unless the scenario needs it. `saved` may be NULL. */
void interception_start(Injector *injector, const json_t *saved);

/* The job has printed a step. */
void interception_reach_step(int step);

/* At the end of an attempt: records the figures, and returns what the next attempt needs. */
json_t *interception_conclude(void);

/* Why the run cannot stand, or NULL: a fault that corrupts data has met payloads that were skipped. */
const char *interception_refusal(void);
