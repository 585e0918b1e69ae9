/* What faults do to nodes and ranks, and which nodes can take a job. */
#pragma once

#include "sim/base/job_hooks.h"

#include <stdbool.h>

/* Works from before the ranks exist. */
JobHooks nodes_hooks(void);

/* The ranks now exist, or have moved: applies what is in force to them. */
void nodes_take_ranks(void);

bool nodes_is_down(int node);
bool nodes_has_ranks(int node);

/* Of the node itself, whichever ranks it has. */
double nodes_slowdown(int node);

/* Whether the node crashed at or after `time_s`. */
bool nodes_crashed_since(int node, double time_s);
