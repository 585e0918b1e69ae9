/* The job's steps: those that it prints or, if it prints none, the period of rank 0's collectives. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

bool steps_init(const char *pattern, GError **error);

/* The step that a line names, or -1. */
int steps_find(const char *line);

/* Records the step unless it is -1 or the same as the last. */
void steps_reach(int step);

/* The last step that has ended in this attempt; -1 before the first. */
int steps_last(void);

/* A collective of rank 0 has ended. Calls that are alike have the same signature. */
void steps_note_collective(uint32_t signature);

/* At the end of an attempt. */
void steps_record_inferred(void);
