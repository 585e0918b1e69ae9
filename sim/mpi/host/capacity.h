/* Whether this machine can hold a job's ranks. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* `copied_program` is the file that each rank loads a copy of, or NULL if they share one. Sets `guard_stacks`
 * if the kernel's limit on mappings leaves room for a guard page under each stack. */
bool capacity_check(int n_ranks, const char *copied_program, bool *guard_stacks, GError **error);
